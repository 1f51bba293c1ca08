"""Count the character n-grams of each language into the tables that the package ships."""

import json
from collections import Counter
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from detofu._language import ngrams
from training import sources, texts
from training.characters import Shape, is_han, repertoire

_DISCOUNT = 0.85
# How many pairs and triples a language keeps.
_BUDGETS = {"ja": (110_000, 110_000), "zh-Hans": (110_000, 30_000), "zh-Hant": (110_000, 30_000),
            "ko": (50_000, 50_000), "en": (4_000, 16_000), "und": (6_000, 6_000)}  # fmt: skip
_USUAL_BUDGET = (2_500, 8_000)
# Marks that reports are full of, and manuals and word lists are not.
_REPORT_MARKS = {
    3e-4: "•○●・※①②③→−–—’%&=+*<>_/",
    5e-5: "■□◆◇▲△▼▽◎★☆④⑤⑥⑦⑧⑨⑩←↑↓⇒×±°§©®™€£¥$#@|~…·′≤≥†‘“”αβγδεθλμπστφωΔΣΩⅠⅡⅢⅣ℃㎡〒▪➢✓∈∞√∑",
}


def build(shapes: list[Shape], work: Path, folder: Path) -> None:
    known = [text for shape in shapes for text in shape.texts if len(text) == 1]
    marks = [char for char in known if ngrams.kind(char) not in ("CJK", "HANGUL")]
    tables, pooled = {}, []
    for language in texts.LANGUAGES:
        text = texts.text(language, work)
        pooled.append(text[:40_000] + text[-40_000:])
        national = []
        if language in (*texts.IDEOGRAPHIC, "ko"):
            national = sorted(filter(is_han, repertoire(language, sources.unihan(work))))
            national += [char for char in known if language == "ko" and "가" <= char <= "힣"]
        tables[language] = _table(language, text, marks + national)
        print(f"{language}: {len(text)} characters, {len(tables[language][0])} n-grams", flush=True)
    tables["und"] = _table("und", " ".join(pooled), known)

    keys, costs, transitions = zip(*tables.values(), strict=True)
    ends = np.cumsum([len(part) for part in keys]).tolist()
    index = dict(zip(tables, zip([0, *ends], ends, strict=False), strict=True))
    (folder / "languages.json").write_text(json.dumps(index) + "\n", "utf-8")
    np.save(folder / "keys.npy", np.concatenate(keys))
    np.save(folder / "costs.npy", np.concatenate(costs))
    np.save(folder / "transitions.npy", np.array(transitions, np.float16))


def _table(
    language: str, text: str, possible: list[str]
) -> tuple[NDArray[np.uint32], NDArray[np.uint8], NDArray[np.floating]]:
    """Absolute discounting. What a pruned n-gram held goes to the backoff of its context."""
    symbols = ngrams.symbols(text)
    kinds, hashes = ngrams.kinds(symbols), ngrams.keys(symbols)
    singles, within_kind, transitions = _singles(symbols, possible)
    keys, probabilities, backoffs = [singles], [within_kind], []
    # For each place in the text: the row of the n-gram that ends there, and its probability.
    rows = np.searchsorted(singles, hashes[0])
    lower = transitions[np.roll(kinds, 1), kinds] * within_kind[rows]
    for order, budget in enumerate(_BUDGETS.get(language, _USUAL_BUDGET), 1):
        grams, first, places, counts = np.unique(hashes[order], True, True, True)
        contexts = np.roll(rows, 1)
        totals = np.bincount(contexts[contexts >= 0], minlength=len(keys[-1]))
        context, direct = contexts[first], (counts - _DISCOUNT) / totals[contexts[first]].clip(1)
        worth = (counts - _DISCOUNT) * np.log1p(direct / lower[first]) * (context >= 0)
        kept = np.sort(np.argsort(-worth, kind="stable")[: min(budget, (worth > 0).sum())])
        # Some mass is always left, since real documents are not the training text.
        taken = np.bincount(context[kept], direct[kept], len(totals))
        backoffs.append(1 - 0.97 * taken.clip(max=1))
        lower *= np.where(contexts >= 0, backoffs[-1][contexts], 1)
        keys.append(grams[kept])
        probabilities.append(0.97 * direct[kept] + lower[first[kept]])
        renumbered = np.full(len(grams), -1)
        renumbered[kept] = np.arange(len(kept))
        rows = renumbered[places]
        lower = np.where(rows >= 0, probabilities[-1][rows], lower)
    backoffs.append(np.ones(len(keys[-1])))

    unique, first = np.unique(np.concatenate(keys), return_index=True)
    both = np.column_stack([np.concatenate(probabilities), np.concatenate(backoffs)])[first]
    costs = np.round(-np.log(both) / ngrams.STEP).clip(0, 255).astype(np.uint8)
    return unique, costs, np.log(transitions)


def _singles(
    symbols: NDArray[np.uint32], possible: list[str]
) -> tuple[NDArray[np.uint32], NDArray[np.floating], NDArray[np.floating]]:
    """Sorted keys, each one's probability within its kind, and those of kind after kind."""
    counts: Counter[int] = Counter(dict(zip(*np.unique(symbols, return_counts=True), strict=True)))
    added: Counter[int] = Counter()
    for share, chars in {**_REPORT_MARKS, 0: "".join(possible)}.items():
        for char, symbol in zip(chars, ngrams.symbols(chars), strict=True):
            rare = 2e-8 if ngrams.kind(char) in ("CJK", "HANGUL") else 4e-7
            added[symbol] = max(added[symbol], (share or rare) * len(symbols))
    counts += added
    listed, amounts = np.array(list(counts), np.uint32), np.array(list(counts.values()), float)
    size, listed_kinds = len(ngrams.KINDS), ngrams.kinds(listed)
    per_kind = np.bincount(listed_kinds, amounts, size)

    kinds = ngrams.kinds(symbols)
    pairs = np.bincount(kinds[:-1] * size + kinds[1:], minlength=size**2).reshape(size, size)
    alone = (per_kind + 1) / (per_kind + 1).sum()
    # A kind that the text lacks still keeps to itself: Greek follows Greek in any language.
    after = pairs + 30 * alone + 10 * np.eye(size)
    after = 0.97 * after / after.sum(axis=1, keepdims=True) + 0.03 * alone
    keys = ngrams.keys(listed)[0]
    order = np.argsort(keys)
    return keys[order], (amounts / per_kind[listed_kinds])[order], np.vstack([after, alone])
