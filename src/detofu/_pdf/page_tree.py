"""Mend a page tree that qpdf refuses, but in which viewers find the pages (ISO 32000-1, 7.7.3)."""

import pikepdf
from pikepdf import Array, Dictionary, Name

from detofu._pdf import objects

_INHERITED = (Name.Resources, Name.MediaBox, Name.CropBox, Name.Rotate)


def flatten(pdf: pikepdf.Pdf) -> None:
    """Hang each page from the root, once, with all that it inherits."""
    root, pages, seen = objects.child(pdf.Root, Name.Pages), [], set()
    waiting = [(root, root)]
    while waiting:
        node, parent = waiting.pop()
        if not isinstance(node, Dictionary) or not node.is_indirect or node.objgen in seen:
            continue
        seen.add(node.objgen)
        for key in _INHERITED:
            if key in parent and key not in node:
                node[key] = parent[key]
        if Name.Kids in node:
            waiting += [(kid, node) for kid in reversed(objects.items(node.Kids) or [node.Kids])]
        elif node.get(Name.Type, Name.Page) == Name.Page:
            node.Parent = root
            pages.append(node)
    root.Kids, root.Count = Array(pages), len(pages)
