"""Read which of a page's strings are tagged as headings or as artifacts (ISO 32000-1, 14.8)."""

import re
from typing import NamedTuple

import numpy as np
import pikepdf
from pikepdf import Dictionary, Name

from detofu._content import operations as step
from detofu._content.marked_content import StructureTree, marked_content_id
from detofu._content.operations import parse_streams
from detofu._pdf import objects, syntax
from detofu._pdf.handles import ObjectNumber

_HEADING = re.compile(r"H([1-9]?)|Title")
_MOST_ALIASES, _DEEPEST_ELEMENT = 8, 64


class Tag(NamedTuple):
    heading: ObjectNumber | None = None  # the heading element that the string is in
    level: int = 0  # of that heading; a title has 0
    artifact: bool = False  # it is no part of the content


def page_tags(page: pikepdf.Object, catalog: pikepdf.Object, tree: StructureTree) -> dict[int, Tag]:
    """The tag of each string that has one, by its number. Those of forms are not read."""
    elements = tree.elements(page)
    if not elements:
        return {}
    roles = objects.child(objects.child(catalog, Name.StructTreeRoot), Name.RoleMap)
    resources = (objects.child(page, Name.Resources),)
    _, tokens, operations, places, piece_places = next(parse_streams([objects.contents(page)]))

    def tag_at(row: int) -> Tag | None:
        operands = tokens.at(np.arange(places[row - 1] if row else 0, places[row]))
        if b"/Artifact" in operands:
            return Tag(artifact=True)
        name = syntax.name(operands[-1]) if operands else None
        mcid = marked_content_id(operands, objects.resource(resources, Name.Properties, name))
        return _tag_of(elements[mcid], roles) if mcid in range(len(elements)) else None

    found, enclosing = {}, list[Tag | None]([None])
    strings, steps = np.searchsorted(piece_places, places).tolist(), operations.steps
    is_wanted = (steps == step.BEGIN_SPAN) | (steps == step.END_SPAN) | (steps >= step.SHOW)
    for row in np.flatnonzero(is_wanted).tolist():
        if steps[row] == step.BEGIN_SPAN:
            enclosing.append(tag_at(row) or enclosing[-1])
        elif steps[row] == step.END_SPAN:
            del enclosing[max(len(enclosing) - 1, 1) :]
        elif tag := enclosing[-1]:
            found[strings[row]] = tag
    return found


def _tag_of(element: object, roles: pikepdf.Object) -> Tag:
    """An /H has no number, and takes its level from the sections around it (14.8.4.3.2)."""
    around: list[tuple[ObjectNumber, str]] = []
    while isinstance(element, Dictionary) and len(around) < _DEEPEST_ELEMENT:
        around.append((element.objgen, _role(element, roles)))
        element = element.get(Name.P)
    for number, role in around:
        if heading := _HEADING.fullmatch(role):
            sections = sum(other == "Sect" for _, other in around)
            return Tag(number, 0 if role == "Title" else int(heading[1] or max(sections, 1)))
    return Tag()


def _role(element: pikepdf.Object, roles: pikepdf.Object) -> str:
    """The standard type that the element's own type is mapped to (14.7.3)."""
    role = element.get(Name.S)
    for _ in range(_MOST_ALIASES):
        if not isinstance(role, Name) or role not in roles or role == Name.Title:
            break
        role = roles[role]
    return objects.name_text(role)
