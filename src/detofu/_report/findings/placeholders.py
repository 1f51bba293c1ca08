"""Find the PDFs whose pages only stand in for content that is stored elsewhere in the file."""

import re
from collections.abc import Iterator

import pikepdf
from pikepdf import Dictionary, Name

from detofu._pdf import objects
from detofu._pdf.streams import bounded_streams
from detofu._values import Notice
from detofu.settings import Limits
from detofu.values import FindingKind

_DYNAMIC_RENDER = re.compile(rb"<dynamicRender\s*>\s*required")


def placeholders(pdf: pikepdf.Pdf, limits: Limits) -> Iterator[Notice]:
    """An attachment alone makes no portfolio: /Collection does (ISO 32000-1, 12.3.5)."""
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
    """A viewer makes the pages of such a form from its XML (table 28, and 12.7.8).

    A static form has real pages. Where /NeedsRendering was lost, a dynamic one still has no
    fields, and its configuration says what it is.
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
