"""Detect the faults that show in the finished pages and decisions, or in the PDF's catalog."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain

import pikepdf
from pikepdf import Dictionary, Name

from detofu._decide.decided_fonts import DecidedFont, DecidedGlyph
from detofu._io.messages import some
from detofu._pdf import objects
from detofu._pdf.streams import bounded_streams
from detofu._pipeline import Analysis
from detofu._report.findings.kinds import CAUSES, CAUSES_BY_STATUS
from detofu._scripts.properties import arabic_ligature
from detofu._text import PageText
from detofu._text.ocr_layers import doubtful_ocr_words
from detofu._values import Notice
from detofu.settings import Limits
from detofu.values import UNREAD, FindingKind, Reason

_FEWEST_LETTERS, _LEAST_SHARE_OF_A_SCRIPT = 8, 0.3
_LONGEST_EXAMPLE = 40  # characters
_DYNAMIC_RENDER = re.compile(rb"<dynamicRender\s*>\s*required")


def notices(analysis: Analysis) -> Iterator[Notice]:
    """Every fault of a document, including those that the earlier stages reported."""
    for page in analysis.parsed.pages:
        if page.damaged:
            yield Notice(FindingKind.DAMAGED_PAGE, pages=(page.number,))
    yield from _of_placeholders(analysis.pdf, analysis.limits)
    yield from analysis.notices
    yield from _of_hidden_text(analysis)
    yield from _of_words(FindingKind.DOUBTFUL_WORD, analysis, _doubtful_words)
    yield from _of_words(FindingKind.DOUBTFUL_WORD, analysis, doubtful_ocr_words)
    yield from _of_words(FindingKind.STRUCK_OUT, analysis, _struck_passages)
    for font in analysis.fonts:
        if not font.is_sound:
            yield from _of_font(font)
    yield from _of_ligatures(analysis)


def of_repair(analysis: Analysis) -> Iterator[Notice]:
    from detofu._repair.copying import best_entries, miscopied_words  # saves time at start-up

    entries = best_entries(analysis.pages, analysis.decisions)
    return _of_words(FindingKind.MISCOPIED, analysis, partial(miscopied_words, entries=entries))


def _of_ligatures(analysis: Analysis) -> Iterator[Notice]:
    """Find true Arabic ligatures, which other readers copy with their letters reversed."""
    by_font = defaultdict(list)
    for number, decision in enumerate(analysis.decisions):
        is_spelt_out = decision.reason is Reason.KEPT and arabic_ligature(decision.text)
        if is_spelt_out and analysis.counts[number]:
            by_font[analysis.parsed.glyphs[number].font].append(number)
    for font, glyphs in by_font.items():
        yield Notice(FindingKind.REVERSED_LIGATURE, font=font, glyphs=tuple(glyphs))


def _of_hidden_text(analysis: Analysis) -> Iterator[Notice]:
    """Count hidden text. It is not quoted, since it may be a prompt aimed at a language model."""
    counts = {
        page.number: sum(not analysis.decisions[glyph].text.isspace() for glyph in page.obscured)
        for page in analysis.parsed.pages
    }
    if pages := tuple(number for number, count in counts.items() if count):
        yield Notice(FindingKind.HIDDEN_TEXT, pages=pages, count=sum(counts.values()))


def _of_words(
    kind: FindingKind, analysis: Analysis, find: Callable[[PageText], list[str]]
) -> Iterator[Notice]:
    if words := {page.marks.number: found for page in analysis.pages if (found := find(page))}:
        examples = tuple(chain.from_iterable(words.values()))
        yield Notice(kind, pages=tuple(words), count=len(examples), examples=examples)


def _doubtful_words(page: PageText) -> list[str]:
    return [page.plain_words.texts[word] for word in page.doubtful_words()]


def _struck_passages(page: PageText) -> list[str]:
    return [
        passage if len(passage) <= _LONGEST_EXAMPLE else f"{passage[:_LONGEST_EXAMPLE]}…"
        for passage in page.struck_passages()
    ]


def _of_font(font: DecidedFont) -> Iterator[Notice]:
    def notice(kind: FindingKind, glyphs: list[DecidedGlyph], **details: str) -> Notice:
        numbers = tuple(glyph.number for glyph in glyphs)
        return Notice(kind, font=font.index, glyphs=numbers, details=details)

    uncertain = font.uncertain
    unread = [glyph for glyph in uncertain if glyph.text == UNREAD]
    for reason in dict.fromkeys(glyph.reason for glyph in unread):
        glyphs = [glyph for glyph in unread if glyph.reason is reason]
        yield notice(
            _kind_of_unread(glyphs, font),
            glyphs,
            cause=CAUSES.get(reason) or CAUSES_BY_STATUS[font.status],
        )
    if doubtful := [glyph for glyph in uncertain if glyph.text != UNREAD]:
        yield notice(
            FindingKind.DOUBTFUL, doubtful, readings=some(list(map(_alternatives, doubtful)))
        )
    if overruled := font.overruled:
        yield notice(FindingKind.OVERRULED, overruled, changes=changes(overruled))


def _kind_of_unread(glyphs: list[DecidedGlyph], font: DecidedFont) -> FindingKind:
    match glyphs[0].reason:
        case Reason.ICON:
            return FindingKind.ICON
        case Reason.NO_DRAWING:
            return FindingKind.UNREADABLE_FONT
        case Reason.UNKNOWN_SHAPE if _is_unknown_script(glyphs, font):
            return FindingKind.UNKNOWN_SCRIPT
    return FindingKind.UNREAD


def _is_unknown_script(unknown: list[DecidedGlyph], font: DecidedFont) -> bool:
    """Are the unknown shapes so common that they must be a script, and not a few rare signs?"""
    share = sum(g.count for g in unknown) / sum(g.count for g in font.glyphs.values())
    return len(unknown) >= _FEWEST_LETTERS and share >= _LEAST_SHARE_OF_A_SCRIPT


def _alternatives(glyph: DecidedGlyph) -> str:
    texts = glyph.text, *(text for text, _ in glyph.runners_up[:1])
    return " or ".join(text or "no text" for text in texts)


def changes(glyphs: Sequence[DecidedGlyph]) -> str:
    return some([f"{glyph.given} → {glyph.text}" for glyph in glyphs])


def _of_placeholders(pdf: pikepdf.Pdf, limits: Limits) -> Iterator[Notice]:
    """Find PDFs whose pages only stand in for content that is stored elsewhere in the file.

    A portfolio is marked by /Collection (ISO 32000-1, 12.3.5). Attachments alone do not make one.
    """
    if isinstance(pdf.Root.get(Name.Collection), Dictionary) and (names := _attachments(pdf)):
        yield Notice(FindingKind.PORTFOLIO, count=len(names), examples=tuple(names))
    if _is_dynamic_xfa(pdf, limits):
        yield Notice(FindingKind.DYNAMIC_XFA, count=1)


def _attachments(pdf: pikepdf.Pdf) -> list[str]:
    """The names of the files in the tree of embedded files (7.9.6 and 7.11.4)."""
    names: list[str] = []
    waiting, seen = [objects.child(objects.child(pdf.Root, Name.Names), Name.EmbeddedFiles)], set()
    while waiting:
        node = waiting.pop()
        if not isinstance(node, Dictionary) or (node.is_indirect and node.objgen in seen):
            continue
        seen.add(node.objgen)
        waiting += reversed(objects.items(node.get(Name.Kids)))
        entries = objects.items(node.get(Name.Names))
        for key, file in zip(entries[::2], entries[1::2], strict=False):
            if isinstance(file, Dictionary):
                names.append(objects.string_text(file.get(Name.UF, file.get(Name.F, key))))
    return names


def _is_dynamic_xfa(pdf: pikepdf.Pdf, limits: Limits) -> bool:
    """Is this a form whose pages a viewer builds from XML (ISO 32000-1, table 28 and 12.7.8)?

    A static XFA form has real pages. A dynamic form that has lost /NeedsRendering is still
    recognised, because it has no fields and its XML asks for dynamic rendering.
    """
    form = objects.child(pdf.Root, Name.AcroForm)
    if (xfa := form.get(Name.XFA)) is None:
        return False
    if pdf.Root.get(Name.NeedsRendering, False) is True:
        return True
    if objects.items(form.get(Name.Fields)):
        return False
    with bounded_streams(limits):
        packets = map(objects.data, objects.items(xfa) or [xfa])
        return any(map(_DYNAMIC_RENDER.search, packets))
