"""The text of a page's form fields and comments (ISO 32000-1, 12.5 and 12.7)."""

import pikepdf
from pikepdf import Dictionary, Name, Stream

from detofu._content.content import Content
from detofu._content.operations import IDENTITY
from detofu._pdf import objects

_HIDDEN = 1 << 1 | 1 << 5
_PASSWORD = 1 << 13
_DEEPEST_FIELD = 32


def add_annotations(page: pikepdf.Object, form: pikepdf.Object, content: Content) -> None:
    """Add what each annotation draws. If that has no text, take its value or its comment."""
    for annotation in objects.items(page.get(Name.Annots)):
        if not isinstance(annotation, Dictionary) or _flag(annotation.get(Name.F), _HIDDEN):
            continue
        kind = annotation.get(Name.Subtype)
        if kind in (Name.Link, Name.Popup):
            continue
        is_field = kind == Name.Widget
        if is_field and _inherited(annotation, Name.FT) == Name.Btn:
            continue  # a tick or a button's face, not text that someone filled in
        unseen = (
            _value(annotation) if is_field else objects.string_text(annotation.get(Name.Contents))
        )
        stale = is_field and unseen and form.get(Name.NeedAppearances, False) is True
        appearance = None if stale else _appearance(annotation)
        drawn = appearance is not None and content.add_form(
            appearance, (objects.child(form, Name.DR),), _placement(appearance, annotation)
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
