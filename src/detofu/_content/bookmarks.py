"""Read the document outline, whose items viewers call bookmarks (ISO 32000-1, 12.3.3)."""

from collections import defaultdict
from typing import NamedTuple

import pikepdf
from pikepdf import Array, Dictionary, Name, String

from detofu._pdf import objects
from detofu._pdf.handles import ObjectNumber


class Bookmark(NamedTuple):
    title: str
    level: int  # from 1


def bookmarks(pdf: pikepdf.Pdf) -> dict[int, list[Bookmark]]:
    """The bookmarks that lead to each page, by its number."""
    pending = [(objects.child(pdf.Root, Name.Outlines).get(Name.First), 1)]
    if pending[0][0] is None:
        return {}
    numbers = {page.obj.objgen: number for number, page in enumerate(pdf.pages, 1)}
    named, seen, found = _named_destinations(pdf.Root), set[ObjectNumber](), defaultdict(list)
    while pending:
        item, level = pending.pop()
        if not isinstance(item, Dictionary) or item.objgen in seen:
            continue
        seen.add(item.objgen)
        pending += (item.get(Name.Next), level), (item.get(Name.First), level + 1)
        if number := numbers.get(_page_of(item, named)):
            found[number].append(Bookmark(objects.string_text(item.get(Name.Title)), level))
    return dict(found)


def _page_of(item: pikepdf.Object, named: dict[bytes, object]) -> ObjectNumber:
    """The page of an item's destination (12.3.2), or (0, 0)."""
    target: object = item.get(Name.Dest, objects.child(item, Name.A).get(Name.D))
    if isinstance(target, Name | String):
        target = named.get(bytes(target))
    if isinstance(target, Dictionary):
        target = target.get(Name.D)
    page = target[0] if isinstance(target, Array) and len(target) else None
    return page.objgen if isinstance(page, Dictionary) else (0, 0)


def _named_destinations(catalog: pikepdf.Object) -> dict[bytes, object]:
    old = objects.child(catalog, Name.Dests).items()
    named: dict[bytes, object] = {key.encode(errors="surrogateescape"): value for key, value in old}
    tree = objects.child(objects.child(catalog, Name.Names), Name.Dests)
    for node in objects.descendants(tree, Name.Kids):
        row = objects.items(node.get(Name.Names))
        pairs = zip(row[::2], row[1::2], strict=False)
        named |= {bytes(key): value for key, value in pairs if isinstance(key, String)}
    return named
