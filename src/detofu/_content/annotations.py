"""The text of a page's form fields and comments (ISO 32000-1, 12.5 and 12.7)."""

import pikepdf
from pikepdf import Dictionary, Name, Stream

from detofu._content.content import Content
from detofu._content.operations import IDENTITY
from detofu._content.spans import HIDDEN, UNCLIPPED
from detofu._pdf import objects

_HIDDEN = 1 << 1 | 1 << 5
_PASSWORD, _PUSH_BUTTON = 1 << 13, 1 << 16
_DEEPEST_FIELD = 32


def add_annotations(content: Content) -> None:
    """Add what each annotation draws. If that has no text, take its value or its comment."""
    form = objects.child(content.document.pdf.Root, Name.AcroForm)
    for annotation in objects.items(content.page.get(Name.Annots)):
        if not isinstance(annotation, Dictionary) or _flag(annotation.get(Name.F), _HIDDEN):
            continue
        kind = annotation.get(Name.Subtype)
        if kind == Name.Popup or (kind == Name.Link and Name.AP not in annotation):
            continue
        is_field = kind == Name.Widget
        if is_field and _is_tick(annotation):
            continue
        is_off = content.document.layers.hide(annotation.get(Name.OC))
        unseen = "" if is_off or kind == Name.Link else _text(annotation, is_field)
        stale = is_field and unseen and form.get(Name.NeedAppearances, False) is True
        appearance = None if stale else _appearance(annotation)
        # A viewer scrolls to what does not fit into a field.
        span = HIDDEN if is_off else UNCLIPPED if is_field else None
        drawn = appearance is not None and content.add_form(
            appearance, (objects.child(form, Name.DR),), _placement(appearance, annotation), span
        )
        if unseen.strip() and not drawn:
            content.notes.append(unseen.strip())


def _flag(flags: object, mask: int) -> bool:
    return isinstance(flags, int) and bool(flags & mask)


def _inherited(field: object, key: Name) -> object:
    for _ in range(_DEEPEST_FIELD):
        if not isinstance(field, Dictionary):
            break
        if key in field:
            return field[key]
        field = field.get(Name.Parent)
    return None


def _is_tick(field: pikepdf.Object) -> bool:
    is_button = _inherited(field, Name.FT) == Name.Btn
    return is_button and not _flag(_inherited(field, Name.Ff), _PUSH_BUTTON)


def _text(annotation: pikepdf.Object, is_field: bool) -> str:
    return _value(annotation) if is_field else objects.string_text(annotation.get(Name.Contents))


def _value(field: pikepdf.Object) -> str:
    if _flag(_inherited(field, Name.Ff), _PASSWORD):
        return ""
    value = _inherited(field, Name.V)
    return "\n".join(map(objects.string_text, objects.items(value))) or objects.string_text(value)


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
    own = pikepdf.Matrix(*objects.numbers(appearance.get(Name.Matrix), 6) or ())
    source = own.transform(pikepdf.Rectangle(*box))
    target = pikepdf.Matrix().transform(pikepdf.Rectangle(*rectangle))  # puts the corners in order
    wide = target.width / source.width if source.width else 1
    tall = target.height / source.height if source.height else 1
    return [wide, 0, 0, tall, target.llx - source.llx * wide, target.lly - source.lly * tall]
