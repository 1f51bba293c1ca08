"""Hand the block finder what it needs from the other stages: tables, page boxes and language."""

from functools import cache

from detofu._content.record import page_box
from detofu._decide.language.mixture import Mixture
from detofu._io.limits import PastLimitError
from detofu._layout.blocks import Prose, Sheet
from detofu._pipeline import Reading
from detofu.errors import LimitError

_SAMPLED_LINES = 200  # tell a document's languages


def read_prose(reading: Reading, file: str) -> Prose:
    faces = [font.facts.name for font in reading.survey.fonts]
    pages = list(reading.pdf.pages)
    try:
        sheets = [
            Sheet.of(page, page_box(pages[page.marks.number - 1].obj), reading.tables(page), faces)
            for page in reading.pages
        ]
    except PastLimitError as error:
        raise LimitError(f"{file}: {error}") from None

    @cache
    def languages() -> Mixture:
        lines = [line.text for sheet in sheets for line in sheet.lines]
        return Mixture.fit(lines[:: len(lines) // _SAMPLED_LINES + 1], reading.settings.languages)

    return Prose(sheets, lambda texts: languages().log_probabilities(texts))
