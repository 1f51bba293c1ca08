"""The structure elements whose /ActualText stands for marked content (ISO 32000-1, 14.7.4)."""

from functools import cached_property

import pikepdf
from pikepdf import Dictionary, Name

from detofu._pdf import objects

_DEEPEST = 64


class Structure:
    def __init__(self, catalog: pikepdf.Object) -> None:
        self._root = objects.child(catalog, Name.StructTreeRoot)
        self._speakers: dict[tuple[int, int], pikepdf.Object | None] = {}

    def actual_text_by_mcid(self, owner: pikepdf.Object) -> dict[int, pikepdf.Object]:
        """The element that speaks for each marked-content identifier of a page or a form.

        One that has content elsewhere too is left out, since each page is read by itself.
        """
        key: object = owner.get(Name.StructParents)
        parents = objects.items(self._parents.get(key)) if isinstance(key, int) else []
        found = ((place, self._speaker(parent, _DEEPEST)) for place, parent in enumerate(parents))
        actual_text_by_mcid = {place: element for place, element in found if element is not None}
        elements = {element.objgen: element for element in actual_text_by_mcid.values()}
        local = {number for number, element in elements.items() if len(_pages(element)) <= 1}
        return {
            place: element
            for place, element in actual_text_by_mcid.items()
            if element.objgen in local
        }

    @cached_property
    def _parents(self) -> dict[int, pikepdf.Object]:
        """The entries of the parent tree, which is a number tree (7.9.7)."""
        entries: dict[int, pikepdf.Object] = {}
        for node in _descendants(objects.child(self._root, Name.ParentTree), Name.Kids):
            row = objects.items(node.get(Name.Nums))
            pairs = zip(row[::2], row[1::2], strict=False)
            entries |= {int(key): value for key, value in pairs if isinstance(key, int)}
        return entries

    def _speaker(self, element: object, room: int) -> pikepdf.Object | None:
        """The outermost that has a text. Tagging tools leave blank ones on ordinary words."""
        if not isinstance(element, Dictionary) or not element.is_indirect or not room:
            return None
        number = element.objgen
        if number not in self._speakers:
            speaker = self._speaker(element.get(Name.P), room - 1)
            if speaker is None and Name.ActualText in element:
                speaker = element if objects.string_text(element.ActualText).strip() else None
            self._speakers[number] = speaker
        return self._speakers[number]


def _pages(element: pikepdf.Object) -> set[tuple[int, int]]:
    pages = (node.get(Name.Pg) for node in _descendants(element, Name.K))
    return {page.objgen for page in pages if isinstance(page, Dictionary)}


def _descendants(root: pikepdf.Object, key: Name) -> list[pikepdf.Object]:
    """With the root, and each only once."""
    nodes, seen = [root], {root.objgen}
    for node in nodes:
        kids = node.get(key)
        for kid in (kids, *objects.items(kids)):
            if isinstance(kid, Dictionary) and not (kid.is_indirect and kid.objgen in seen):
                seen.add(kid.objgen)
                nodes.append(kid)
    return nodes
