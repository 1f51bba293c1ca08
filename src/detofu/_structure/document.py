"""Hand the block finder what it needs from the other stages: tables, page boxes and language."""

from functools import cache

from detofu._content.record import page_box
from detofu._io.limits import PastLimitError
from detofu._language.mixture import Mixture
from detofu._pipeline import Analysis
from detofu._structure.blocks import BlockLayout, Sheet
from detofu.errors import LimitError

_SAMPLED_LINES = 200  # tell a document's languages


def read_prose(analysis: Analysis, file: str) -> BlockLayout:
    faces = [font.info.name for font in analysis.parsed.fonts]
    pages = list(analysis.pdf.pages)
    try:
        sheets = [
            Sheet.of(page, page_box(pages[page.marks.number - 1].obj), analysis.tables(page), faces)
            for page in analysis.pages
        ]
    except PastLimitError as error:
        raise LimitError(f"{file}: {error}") from None

    @cache
    def languages() -> Mixture:
        lines = [line.text for sheet in sheets for line in sheet.lines]
        return Mixture.fit(lines[:: len(lines) // _SAMPLED_LINES + 1], analysis.settings.languages)

    return BlockLayout(sheets, lambda texts: languages().log_probabilities(texts))
