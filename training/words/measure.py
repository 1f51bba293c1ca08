"""How well the shipped reader reads the held-out families, with no vote and no language table."""

import random
from collections import Counter, defaultdict
from pathlib import Path

from detofu._classify.words import word_reader
from detofu._decide.words.ctc import best_path
from detofu._scripts.registry import LATIN, scripts, substituted
from detofu._values.words import WordImage
from training.words.faces import Face, faces
from training.words.strips import Strips
from training.words.styles import OTHER, script_code

_WORDS = 1000  # of each style


def report(strips: Strips, work: Path) -> None:
    held_out = defaultdict(list)
    for face in faces(work):
        if face.held_out:
            held_out[face.style].append(face)
    print("| Style | Words right | Style right |\n| --- | --- | --- |")
    for style, family in held_out.items():
        right = sum((tally(strips, face, _WORDS // len(family)) for face in family), Counter())
        words = "" if style == OTHER else f"{right['labels'] / right['all']:.1%}"
        print(f"| {style} | {words} | {right['style'] / right['all']:.1%} |", flush=True)


def tally(strips: Strips, face: Face, count: int) -> Counter[str]:
    """Of so many listed words, those whose labels and whose style are read right."""
    chance, script = random.Random(0), scripts()[script_code(face.style)]
    drawn = [strips.word(face, chance) for _ in range(count)]
    predictions = word_reader().look([WordImage(pixels, []) for pixels, _ in drawn])
    right = Counter(all=count)
    for (_, labels), prediction in zip(drawn, predictions, strict=True):
        seen = "".join(
            script.alphabet[at - 1] for at in best_path(prediction.chances(script.code))[0]
        )
        seen, labels = (substituted(each, script.from_variant) for each in (seen, labels))
        right["labels"] += script.text(seen) == script.text(labels)
        styles = prediction.letters.keys() - {LATIN}
        likeliest = max(styles, key=prediction.letters.__getitem__)
        right["style"] += likeliest == face.style
    return right
