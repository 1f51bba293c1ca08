"""Text as it is typed, where the page has the forms that it is set in."""

import re
import unicodedata
from functools import reduce

from detofu._scripts.properties import is_ideographic
from detofu._text.styles import StyledText


def _ordinary(form: str) -> str:
    char = chr(int(unicodedata.decomposition(form).split()[1], 16))
    return unicodedata.lookup(f"FULLWIDTH {unicodedata.name(char)}") if char.isascii() else char


_VERTICAL_FORMS = {
    point: _ordinary(chr(point))
    for point in range(0xFE10, 0xFE49)
    if unicodedata.decomposition(chr(point)).startswith("<vertical>")
}
_SPACES = re.compile("[ \t\x85\u2028\u2029]+")
_WHITE_SPACE = re.compile(r"\s+")
_INVISIBLE = " \u200b\ufeff"


def typed(line: StyledText) -> StyledText:
    """With ordinary punctuation for the vertical, and one space for several."""
    line = StyledText(line.text.translate(_VERTICAL_FORMS), line.styles).sub(_SPACES, " ")
    return line.strip(_INVISIBLE) or line


def on_one_line(cell: list[StyledText]) -> StyledText:
    lines = [typed(line).sub(_WHITE_SPACE, " ").strip() for line in cell]
    return reduce(_continued, filter(None, lines), StyledText.of("")).strip()


def _continued(cell: StyledText, line: StyledText) -> StyledText:
    is_unspaced = is_ideographic(cell.text[-1:]) and is_ideographic(line.text[0])
    return StyledText.join([cell, line], "" if is_unspaced else " ")
