"""Read a page's form fields, comments and links (ISO 32000-1, 12.5, 12.7)."""

import re
from collections.abc import Iterator

import numpy as np
import pikepdf
from pikepdf import Dictionary, Name, Stream, String

from detofu._content.content import PageContent
from detofu._content.fields import Field
from detofu._content.marked_content import HIDDEN, UNCLIPPED, SpanEffect
from detofu._content.operations import IDENTITY
from detofu._io.limits import PastLimitError
from detofu._pdf import objects
from detofu._pdf.handles import ObjectNumber
from detofu._values import Floats

_HIDDEN_OR_NO_VIEW = 1 << 1 | 1 << 5  # annotation flags (table 165)
# An /ActualText with one of these characters is distrusted later, so such a value is a note.
_NO_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_WEB_OR_MAIL = re.compile(rb"(?i)https?://[^\s/]|mailto:\S")
_NOT_IN_URI = re.compile(rb"[^\w.~%:/?#\[\]@!$&'()*+,;=-]")  # RFC 3986, 2


def add_annotations(content: PageContent) -> None:
    """Add each annotation's appearance, or its value or comment if that shows no text."""
    form = objects.child(content.context.pdf.Root, Name.AcroForm)
    field_text = 0
    drawn: dict[ObjectNumber, range] = {}  # the strings of each appearance; widgets may share one
    for annotation in objects.items(content.page.get(Name.Annots)):
        if not isinstance(annotation, Dictionary) or _is_hidden(annotation):
            continue
        kind = annotation.get(Name.Subtype)
        if kind == Name.Popup or (kind == Name.Link and Name.AP not in annotation):
            continue
        is_off = content.context.layers.hide(annotation.get(Name.OC))
        if kind == Name.StrikeOut and not is_off:
            content.strike_outs.append(_quadrilateral_boxes(annotation))
        if is_off:
            _draw(content, annotation, form, HIDDEN)
        elif kind == Name.Widget:
            field_text += _add_field(content, annotation, form, drawn)
            if field_text > content.context.limits.characters:
                raise PastLimitError("its form fields hold too much text", "characters")
        elif not _draw(content, annotation, form, None) and kind != Name.Link:
            _add_note(content, objects.string_text(annotation.get(Name.Contents)))


def links(page: pikepdf.Object) -> Iterator[tuple[str, Floats]]:
    """The address and the boxes of each link to the web or to mail (12.5.6.5, 12.6.4.7)."""
    for annotation in objects.items(page.get(Name.Annots)):
        if not isinstance(annotation, Dictionary) or annotation.get(Name.Subtype) != Name.Link:
            continue
        uri = objects.child(annotation, Name.A).get(Name.URI)
        address = bytes(uri).strip(b" \t\r\n\0") if isinstance(uri, String) else b""
        box = objects.rectangle(annotation.get(Name.Rect))
        if box is not None and _WEB_OR_MAIL.match(address) and not _is_hidden(annotation):
            boxes = _quadrilateral_boxes(annotation)
            whole = np.array([[box.llx, box.lly, box.urx, box.ury]])
            encoded = _NOT_IN_URI.sub(lambda byte: b"%%%02X" % ord(byte[0]), address)
            yield encoded.decode(), boxes if len(boxes) else whole


def _is_hidden(annotation: pikepdf.Object) -> bool:
    flags = annotation.get(Name.F)
    return isinstance(flags, int) and bool(flags & _HIDDEN_OR_NO_VIEW)


def _quadrilateral_boxes(annotation: pikepdf.Object) -> Floats:
    """The regions that a text markup annotation covers (12.5.6.10)."""
    numbers = [objects.number(each) or 0 for each in objects.items(annotation.get(Name.QuadPoints))]
    corners = np.reshape(numbers[: len(numbers) // 8 * 8], (-1, 4, 2))
    return np.hstack([corners.min(axis=1), corners.max(axis=1)])


def _add_field(
    content: PageContent,
    annotation: pikepdf.Object,
    form: pikepdf.Object,
    drawn: dict[ObjectNumber, range],
) -> int:
    """Add one widget, and return the length of any text that no appearance stream draws."""
    field, box = Field(annotation, form), objects.rectangle(annotation.get(Name.Rect))
    # Forms hide data in fields that have no area or lie off the page.
    if field.is_password or box is None or not _is_on_page(box, content.page):
        return 0
    widget, first = field.widget(box, content.page), len(content.strings)
    appearance = None if field.is_button or field.is_redrawn else _appearance(annotation)
    # A viewer scrolls to what does not fit into a field, so its box clips nothing.
    if appearance is not None and _draw(content, annotation, form, UNCLIPPED):
        strings = drawn.setdefault(appearance.objgen, range(first, len(content.strings)))
        content.widgets.append(widget._replace(strings=strings))
        return 0
    if _NO_CHARACTER.search(text := field.text()):
        _add_note(content, text)
    elif text.strip():
        content.widgets.append(widget._replace(text=text))
    return len(text)


def _is_on_page(box: pikepdf.Rectangle, page: pikepdf.Object) -> bool:
    left, bottom, right, top = objects.page_box(page)
    return box.llx < right and box.urx > left and box.lly < top and box.ury > bottom


def _add_note(content: PageContent, text: str) -> None:
    if text.strip():
        content.notes.append(text.strip())


def _draw(
    content: PageContent, annotation: pikepdf.Object, form: pikepdf.Object, span: SpanEffect | None
) -> bool:
    """Add an annotation's appearance stream, and return whether it shows any text."""
    appearance, resources = _appearance(annotation), (objects.child(form, Name.DR),)
    return appearance is not None and content.add_form(
        appearance, resources, _placement(appearance, annotation), span
    )


def _appearance(annotation: pikepdf.Object) -> Stream | None:
    normal, state = objects.child(annotation, Name.AP).get(Name.N), annotation.get(Name.AS)
    if isinstance(normal, Dictionary) and isinstance(state, Name):
        normal = normal.get(state)
    return normal if isinstance(normal, Stream) else None


def _placement(appearance: Stream, annotation: pikepdf.Object) -> list[float]:
    """Fit the appearance's transformed box to the annotation's rectangle (12.5.5)."""
    box = objects.numbers(appearance.get(Name.BBox), 4)
    rectangle = objects.numbers(annotation.get(Name.Rect), 4)
    if not box or not rectangle:
        return list(IDENTITY)
    source = objects.matrix(appearance).transform(pikepdf.Rectangle(*box))
    target = pikepdf.Matrix().transform(pikepdf.Rectangle(*rectangle))  # puts the corners in order
    wide = target.width / source.width if source.width else 1
    tall = target.height / source.height if source.height else 1
    return [wide, 0, 0, tall, target.llx - source.llx * wide, target.lly - source.lly * tall]
