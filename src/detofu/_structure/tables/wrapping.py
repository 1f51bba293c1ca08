"""Tell a cell's next line from the cell below it."""

from detofu._structure.tables import kinds
from detofu._structure.tables.words import Phrase

# In ems.
_NARROWEST_WRAPPED = 5.0  # the labels in a narrower column fill it by chance
_SLACK = 1.0

_NEARLY_FULL = 0.75
_UNFINISHED = (*"-‐–/,&、・", " and", " or", " of", " for", " the", " in")


def may_wrap(above: Phrase, below: Phrase, column_width: float) -> bool:
    """For lines whose leading says that they are one cell's: does nothing speak against it?"""
    is_long = above.width + below.words[0].width > _NEARLY_FULL * column_width
    return (is_long and not above.text.endswith((":", "："))) or wraps(above, below, column_width)


def wraps(above: Phrase, below: Phrase, column_width: float) -> bool:
    if kinds.is_value(above.text) or kinds.is_value(below.text):
        return False
    if kinds.is_item(below.text):
        return False
    first = below.text[0]
    if above.text.endswith(_UNFINISHED) or (first in "(（" and above.text[0] not in "(（"):
        return True
    if column_width < _NARROWEST_WRAPPED * above.size:
        return False
    room = column_width - above.width - _SLACK * above.size
    if kinds.is_ideograph(first):
        return room < 0 and column_width > 2 * _NARROWEST_WRAPPED * above.size
    is_full = room < below.words[0].width and len(above.words) > 1
    return first.islower() and (is_full or above.text[0].isupper())
