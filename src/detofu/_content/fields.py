"""What a viewer shows for a field of an interactive form (ISO 32000-1, 12.7)."""

import re
from enum import IntFlag
from typing import NamedTuple

import pikepdf
from pikepdf import Array, Dictionary, Name, Stream, String

from detofu._pdf import objects
from detofu._pdf.objects import legible

TICKED, UNTICKED = "☑", "☐"

_DEEPEST_FIELD = 32
_FONT_SIZE = re.compile(r"(?<![\d.])(\d{0,6}\.?\d{1,9})\.?\s+Tf")
_QUADDING: dict[object, float] = {1: 0.5, 2: 1.0}


class _FieldFlag(IntFlag):
    """The flags of a field's /Ff entry (tables 226 and 228)."""

    MULTILINE = 1 << 12
    PASSWORD = 1 << 13
    RADIO = 1 << 15
    PUSH_BUTTON = 1 << 16


class Widget(NamedTuple):
    """One place where a page shows a field."""

    box: tuple[float, float, float, float]
    direction: complex  # the direction of its baseline
    text: str = ""  # what a viewer would draw; empty if an appearance stream has drawn it
    strings: range = range(0)  # the indices of the strings that its appearance stream shows
    is_button: bool = False  # a check box or a radio button
    is_multiline: bool = False
    size: float = 0  # the font size; zero means fit to the box
    alignment: float = 0  # 0 for left, 0.5 for centred, 1 for right


class Field:
    """A widget annotation, with what it inherits from its fields and from the form."""

    def __init__(self, annotation: pikepdf.Object, form: pikepdf.Object) -> None:
        self._annotation, self._form = annotation, form
        self._kind, self._value = self._inherited(Name.FT), self._inherited(Name.V)
        self._needs_appearance = form.get(Name.NeedAppearances, False) is True

    @property
    def is_password(self) -> bool:
        return self._kind != Name.Btn and self._has(_FieldFlag.PASSWORD)

    @property
    def is_button(self) -> bool:
        """Is it a check box or a radio button?"""
        return self._kind == Name.Btn and not self._has(_FieldFlag.PUSH_BUTTON)

    @property
    def is_redrawn(self) -> bool:
        """Does a viewer draw the value anew, in place of the appearance stream (table 218)?"""
        has_value = self._value is not None and self._kind not in (Name.Btn, Name.Sig)
        return self._needs_appearance and has_value

    def text(self) -> str:
        if self.is_button:
            return TICKED if self._is_on() else UNTICKED
        if self._kind == Name.Btn:
            return objects.string_text(objects.child(self._annotation, Name.MK).get(Name.CA))
        values = objects.items(self._value) if isinstance(self._value, Array) else [self._value]
        texts = list(map(_text, values))
        if self._kind == Name.Ch:
            texts = self._displayed(texts)
        return "\n".join(texts).strip()

    def widget(self, box: pikepdf.Rectangle, page: pikepdf.Object) -> Widget:
        """The field's position and style, without its text."""
        rotation = objects.child(self._annotation, Name.MK).get(Name.R)
        if self.is_button:  # a button's label follows the page's rotation
            rotation = page.get(Name.Rotate) or rotation
        sizes = _FONT_SIZE.findall(objects.string_text(self._variable_text(Name.DA)))
        return Widget(
            (box.llx, box.lly, box.urx, box.ury),
            direction=1j ** int((objects.number(rotation) or 0) // 90 % 4),
            is_button=self.is_button,
            is_multiline=self._has(_FieldFlag.MULTILINE),
            size=float(sizes[-1]) if sizes else 0,
            alignment=_QUADDING.get(objects.number(self._variable_text(Name.Q)), 0),
        )

    def _is_on(self) -> bool:
        """Use the appearance state, or the value if appearances must be rebuilt (12.7.4.2.3)."""
        state, value = _text(self._annotation.get(Name.AS)), _text(self._value)
        own = _on_states(self._annotation)
        if self._needs_appearance or not state:
            kids = objects.items(objects.child(self._annotation, Name.Parent).get(Name.Kids))
            if value in own or any(value in _on_states(kid) for kid in kids):
                return value in own
            if not own and not self._has(_FieldFlag.RADIO) and value not in ("", "Off"):
                return True
        if own and not self._needs_appearance:
            return state in own
        return state not in ("", "Off")

    def _displayed(self, values: list[str]) -> list[str]:
        """Replace export values with the texts that the options show (12.7.4.4)."""
        options = [
            tuple(map(_text, objects.items(option) or [option]))
            for option in objects.items(self._inherited(Name.Opt))
        ]
        # Options may share an export value, and /I then tells which one is chosen.
        indices = [objects.number(index) for index in objects.items(self._inherited(Name.I))]
        chosen = [option for index, option in enumerate(options) if index in indices]
        shown = {option[0]: option[-1] for option in (*reversed(options), *chosen)}
        return [shown.get(value, value) for value in values]

    def _has(self, flag: _FieldFlag) -> bool:
        flags = self._inherited(Name.Ff)
        return isinstance(flags, int) and bool(flags & flag.value)

    def _variable_text(self, key: Name) -> object:
        """An entry of the field, or else the form's default for it (12.7.3.3)."""
        own = self._inherited(key)
        return self._form.get(key) if own is None else own

    def _inherited(self, key: Name) -> object:
        field: object = self._annotation
        for _ in range(_DEEPEST_FIELD):
            if not isinstance(field, Dictionary):
                break
            if key in field:
                return field[key]
            field = field.get(Name.Parent)
        return None


def _on_states(button: object) -> set[str]:
    if not isinstance(button, Dictionary):
        return set()
    appearances = objects.child(objects.child(button, Name.AP), Name.N)
    names = (key[1:].encode(errors="surrogateescape") for key in appearances.as_dict())
    return set(map(legible, names)) - {"", "Off"}


def _text(value: object) -> str:
    """A value may be a text stream (7.9.3), and some producers write a name or a number."""
    if isinstance(value, Stream):
        value = String(objects.data(value))
    if objects.number(value) is not None:
        return str(value)
    return objects.name_text(value) or objects.string_text(value)
