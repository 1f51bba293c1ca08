"""Text as it is typed, where the page has the forms that it is set in."""

import re
import unicodedata
from functools import reduce

from detofu._scripts import is_ideographic


def _ordinary(form: str) -> str:
    char = chr(int(unicodedata.decomposition(form).split()[1], 16))
    return unicodedata.lookup(f"FULLWIDTH {unicodedata.name(char)}") if char.isascii() else char


_VERTICAL_FORMS = {
    point: _ordinary(chr(point))
    for point in range(0xFE10, 0xFE49)
    if unicodedata.decomposition(chr(point)).startswith("<vertical>")
}
_SPACES = re.compile("[ \t\x85\u2028\u2029]+")
_INVISIBLE = " \u200b\ufeff"


def typed(text: str) -> str:
    """With ordinary punctuation for the vertical, and one space for several."""
    text = _SPACES.sub(" ", text.translate(_VERTICAL_FORMS))
    return text.strip(_INVISIBLE) or text


def on_one_line(cell: str) -> str:
    lines = [" ".join(typed(line).split()) for line in cell.split("\n")]
    return reduce(_continued, filter(None, lines), "").lstrip()


def _continued(text: str, line: str) -> str:
    is_unspaced = is_ideographic(text[-1:]) and is_ideographic(line[0])
    return text + line if is_unspaced else f"{text} {line}"
