"""Take out each /ActualText that only repeats false text, since it would hide the repair.

Those of `spans` go in at the same time.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager

import pikepdf
from pikepdf import Dictionary, Name, String

from detofu._pdf.streams import decoded
from detofu._repair import changes, spans
from detofu._values import ActualText

Change = AbstractContextManager[None]


def in_content(
    pdf: pikepdf.Pdf, garbled: Iterable[ActualText], additions: spans.Insertions
) -> Iterator[Change]:
    """A false key is renamed where it stands, so that the places of the additions hold."""
    false: dict[tuple[int, int], set[bytes]] = {objgen: set() for objgen in additions}
    for span in garbled:
        for holder in map(pdf.get_object, span.holders):
            if isinstance(holder, Dictionary):
                yield changes.entry(holder, Name.ActualText, None)
            else:
                false.setdefault(holder.objgen, set()).add(span.spelt)
    for objgen, strings in false.items():
        stream = pdf.get_object(objgen)
        data = before = decoded(stream) or b""
        for string in strings:
            data = re.sub(rb"/ActualText(?=\s*%b)" % re.escape(string), b"/FormerText", data)
        data = spans.inserted(data, additions.get(objgen, []))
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
