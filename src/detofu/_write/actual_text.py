"""Take out each /ActualText that only repeats false text, since it would hide the repair."""

import re
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager

import pikepdf
from pikepdf import Dictionary, Name, String

from detofu._pdf.streams import decoded
from detofu._values import Replacement
from detofu._write import changes

Change = AbstractContextManager[None]


def in_content(pdf: pikepdf.Pdf, spans: Iterable[Replacement]) -> Iterator[Change]:
    """The key is renamed where it stands, so that no other byte of the content changes."""
    by_stream: dict[tuple[int, int], tuple[pikepdf.Object, set[bytes]]] = {}
    for span in spans:
        for holder in map(pdf.get_object, span.holders):
            if isinstance(holder, Dictionary):
                yield changes.entry(holder, Name.ActualText, None)
            else:
                by_stream.setdefault(holder.objgen, (holder, set()))[1].add(span.spelt)
    for stream, strings in by_stream.values():
        data = before = decoded(stream) or b""
        for string in strings:
            data = re.sub(rb"/ActualText(?=\s*%b)" % re.escape(string), b"/FormerText", data)
        if data != before:
            yield changes.content(stream, data)


def in_tags(pdf: pikepdf.Pdf, pages: list[tuple[str, str]]) -> Iterator[Change]:
    """A structure element's text is false if the pages said it before the repair, but not after."""
    if Name.StructTreeRoot not in pdf.Root:
        return
    false, true = ("".join("".join(texts).split()) for texts in zip(*pages, strict=True))
    for element in pdf.objects:
        if isinstance(element, Dictionary) and Name.S in element:
            said = element.get(Name.ActualText)
            text = "".join(str(said).split()) if isinstance(said, String) else ""
            if text in false and text not in true:
                yield changes.entry(element, Name.ActualText, None)
