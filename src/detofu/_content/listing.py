"""List a page's content with the true text beside each string that it shows."""

from collections.abc import Callable, Iterator

import pikepdf
from pikepdf import Dictionary, Name, Stream

from detofu._io.messages import printable
from detofu._pdf import objects, syntax
from detofu._pdf.handles import FontUse, ParsedDocument

_SHOWS = (b"Tj", b"TJ", b"'", b'"')
_Spell = Callable[[list[int]], str]  # gives the text for a list of glyph numbers


def annotated(page: pikepdf.Object, parsed: ParsedDocument, spell: _Spell) -> str:
    listing = _Listing(parsed, spell)
    content = b"\n".join(map(objects.data, objects.contents(page)))
    lines = listing.lines(content, (objects.child(page, Name.Resources),), None, ())
    return "".join(f"{printable(line)}\n" for line in lines)


class _Listing:
    def __init__(self, parsed: ParsedDocument, spell: _Spell) -> None:
        self._fonts = {font.dictionary.objgen: (n, font) for n, font in enumerate(parsed.fonts)}
        self._numbers = {(glyph.font, glyph.code): n for n, glyph in enumerate(parsed.glyphs)}
        self._spell = spell
        self._listed: set[tuple[int, int]] = set()

    def lines(
        self,
        content: bytes,
        resources: tuple[pikepdf.Object, ...],
        font: tuple[int, FontUse] | None,
        saved: tuple[tuple[int, FontUse] | None, ...],
    ) -> Iterator[str]:
        for operands, operator in syntax.steps(syntax.without_image_data(content)):
            line = (operands.strip() + b" " + operator).strip().decode("ascii", "backslashreplace")
            if operator in _SHOWS and font:
                line += f"  % {self._text(operands, *font)}"
            yield line
            if operator == b"q":
                saved = (*saved, font)
            elif operator == b"Q" and saved:
                font, saved = saved[-1], saved[:-1]
            elif operator == b"Tf":
                named = objects.resource(resources, Name.Font, syntax.last_name(operands))
                font = self._fonts.get(named.objgen) if isinstance(named, Dictionary) else None
            elif operator == b"Do":
                form = objects.resource(resources, Name.XObject, syntax.last_name(operands))
                if form is not None and self._is_new_form(form):
                    inner = (objects.child(form, Name.Resources), *resources)
                    yield from (f"  {s}" for s in self.lines(objects.data(form), inner, font, ()))

    def _is_new_form(self, drawn: pikepdf.Object) -> bool:
        """Each form is listed only where it is first drawn."""
        if not isinstance(drawn, Stream) or drawn.get(Name.Subtype) == Name.Image:
            return False
        new = drawn.objgen not in self._listed
        self._listed.add(drawn.objgen)
        return new

    def _text(self, operands: bytes, index: int, font: FontUse) -> str:
        strings = map(syntax.string, syntax.without_pieces(operands)[1])
        codes = (code for string in strings for code in font.splitter.findall(string))
        numbers = (self._numbers.get((index, code)) for code in codes)
        return self._spell([number for number in numbers if number is not None])
