"""How right the text is on the corpus."""

import io
import random
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path

import pikepdf

import detofu
from benchmarks import scoring, tools
from benchmarks.corpus import Entry, entries, prepared, print_table, totals
from detofu._pdf.to_unicode import cmap
from detofu.api import analysis_of


def report(corpus: Path, work: Path) -> None:
    for suite in ("shuffled", "stripped", "outlined", "healthy"):
        if suite != "outlined" or tools.is_installed("gs"):
            _report_characters(suite, corpus, work)
    for suite in ("broken", "structure"):
        sums = totals(_phrases, entries(corpus, suite))
        head = ["", "files", "phrases found", "letters missed", "`check` exits 6"]
        print_table(suite, head, (_phrase_row(*pair) for pair in sums.items()))
    t = totals(_swapped_digits, entries(corpus, "healthy"))["all"]
    print(f"\nTwo digits swapped in a map: {t['put_right']} of {t['swaps']} put right.")
    _report_repairs(corpus, work)


def _report_characters(suite: str, corpus: Path, work: Path) -> None:
    sums = totals(partial(_characters, suite, work), entries(corpus, "healthy"))
    head = ["", "files", "characters", "missed", "wrong", "digits missed", "words missed"]
    rows = (_character_row(*pair) for pair in sums.items())
    print_table(suite, [*head, "`check` exits 6"], rows)
    t = sums["all"]
    print(f"\nNot counted as missed, since no viewer shows them: {t['unseen'] / t['chars']:.3%}.")
    if suite == "shuffled":
        sure, wrong = t["sure"] / t["aligned"], t["sure_wrong"] / t["sure"]
        print(f"\nAt 0.99 or more: {sure:.1%} of characters, {wrong:.3%} of them wrong.")
    elif suite == "stripped":
        print(f"\n`check` exits 6 on {t['caught']} of {t['garbled']} that PDFium misreads.")
    elif suite == "healthy":
        tokens, runs = t["tokens_missed"] / t["tokens"], t["runs_missed"] / t["runs"]
        print(f"\nTokens missed: {tokens:.3%}. Runs missed: {runs:.3%}.")


def _report_repairs(corpus: Path, work: Path) -> None:
    head = ["", "files", "refused", "look changed", "changed by a second repair"]
    head += ["new faults in qpdf's check", "size"]
    counts, rows = ("files", "refused", "look_changed", "changed_again", "new_faults"), []
    for suite, kind in [("stripped", "healthy"), ("broken", "broken"), ("structure", "structure")]:
        t = totals(partial(_repair, suite, work), entries(corpus, kind))["all"]
        rows.append([suite, *(int(t[name]) for name in counts), f"{t['after'] / t['before']:.3f}"])
    print_table("repair", head, rows)


def _character_row(group: str, t: Counter) -> list[object]:
    shares = [t["missed"] / t["chars"], t["wrong"] / t["chars"], t["digits_missed"] / t["digits"]]
    words = f"{t['words_missed'] / t['words']:.2%}" if group in ("Latin", "Cyrillic, Greek") else ""
    percents = (f"{share:.3%}" for share in shares)
    return [group, t["files"], f"{t['chars']:,}", *percents, words, t["flagged"]]


def _phrase_row(group: str, t: Counter) -> list[object]:
    letters = f"{t['letters_missed'] / max(t['letters'], 1):.2%}"
    return [group, t["files"], _found(t), letters, t["flagged"]]


def _found(t: Counter) -> str:
    return f"{t['phrases'] - t['phrases_missed']} of {t['phrases']}"


def _text(document: detofu.Document) -> str:
    return "\f".join(page.text for page in document.pages)


def _characters(suite: str, work: Path, entry: Entry) -> Counter:
    given, truth = prepared(entry.path, suite, work), scoring.pdfium_text(entry.path)
    document, unseen = detofu.open(given), scoring.unseen_text(entry.path)
    row = Counter(scoring.compare(truth, _text(document), unseen))
    row["flagged"] = scoring.is_flagged(document)
    row["garbled"] = (
        scoring.compare(truth, scoring.pdfium_text(given))["missed"] > row["chars"] / 100
    )
    row["caught"] = row["flagged"] and row["garbled"]
    if suite == "shuffled":
        row.update(_confidence(document, detofu.open(entry.path, trust_maps=True)))
    elif suite == "healthy" and not row["unseen"]:
        row.update(scoring.compare_flow(entry.path, _text(document)))
    return row


def _confidence(document: detofu.Document, original: detofu.Document) -> Counter:
    """A character's truth is what the original has in the same place."""
    row = Counter()
    for page, true_page in zip(document.pages, original.pages, strict=True):
        truths = {tuple(map(round, char.box)): char.glyph.given or "" for char in true_page.chars}
        for char in page.chars:
            truth = scoring.fold(truths.get(tuple(map(round, char.box)), ""))
            if truth and all(map(scoring.known, truth)):
                sure = char.confidence >= 0.99
                row.update(
                    aligned=1, sure=sure, sure_wrong=sure and scoring.fold(char.text) != truth
                )
    return row


def _phrases(entry: Entry) -> dict[str, int]:
    document = detofu.open(entry.path, password=entry.password)
    return scoring.find_phrases(entry.phrases, _text(document)) | {
        "flagged": scoring.is_flagged(document)
    }


def _swapped_digits(entry: Entry) -> Counter:
    """In each embedded font that has two digits, exchange a pair of them."""
    original, chance, swaps = detofu.open(entry.path), random.Random(entry.path.name), []
    with pikepdf.open(entry.path) as pdf:
        for index, font in enumerate(analysis_of(original).fonts):
            digits = {
                g.text: g
                for g in font.glyphs.values()
                if g.text.isdecimal() and g.count and g.use.visible
            }
            number = font.use.dictionary.objgen[0]
            if len(digits) > 1 and font.drawable and number in original.objects:
                one, other = chance.sample(list(digits.values()), 2)
                if int(one.text) != int(other.text):
                    texts = {glyph.use.code: glyph.text for glyph in font.glyphs.values()}
                    texts |= {one.use.code: other.text, other.use.code: one.text}
                    pdf.get_object(font.use.dictionary.objgen).ToUnicode = pdf.make_stream(
                        cmap(texts)
                    )
                    swaps.append((index, one, other))
        pdf.save(file := io.BytesIO())
    fonts = detofu.open(file.getvalue()).fonts
    right = sum(
        all(scoring.fold(fonts[index].glyphs[g.code].text) == scoring.fold(g.text) for g in pair)
        for index, *pair in swaps
    )
    return Counter(swaps=len(swaps), put_right=right)


def _repair(suite: str, work: Path, entry: Entry) -> dict[str, int]:
    given, password = prepared(entry.path, suite, work), entry.password
    try:
        data = detofu.open(given, password=password).to_bytes()
    except detofu.OutputError:
        return {"refused": 1}
    with tempfile.TemporaryDirectory() as folder:
        repaired = Path(folder, "repaired.pdf")
        repaired.write_bytes(data)
        return {
            "look_changed": not scoring.looks_the_same(given, repaired, password),
            "changed_again": detofu.open(data, password=password).to_bytes() != data,
            "new_faults": _faults(repaired, password) > _faults(given, password),
            "before": given.stat().st_size,
            "after": len(data),
        }


def _faults(path: Path, password: str | None) -> int:
    with pikepdf.open(path, password=password or "") as pdf:
        return len(pdf.check_pdf_syntax())
