"""The paths of pages whose text may have been turned into outlines."""

from dataclasses import replace

import numpy as np
import pikepdf

from detofu._content.content import Document
from detofu._content.paths import painted_paths
from detofu._content.record import Record
from detofu._io.limits import PastLimitError
from detofu._pdf.handles import FontFinder
from detofu._values import Floats, Ints, PageMarks, Paths
from detofu.settings import Limits

_MOST_SEGMENTS = 1_000_000  # four times those of a page of small print


class Fills:
    def __init__(
        self, pdf: pikepdf.Pdf, records: dict[int, Record], fonts: FontFinder, limits: Limits
    ) -> None:
        self._document, self._records = Document(pdf, fonts, limits), records
        self._pages = list(pdf.pages)

    def __call__(self, marks: PageMarks) -> tuple[Paths, Ints, Floats] | None:
        """With how many of the marks are drawn before each path, and the page's box.

        None for a drawing that is too large.
        """
        record = self._records[marks.number]
        if sum(marks.contours) > _MOST_SEGMENTS:
            return None
        try:
            paths = painted_paths(self._pages[marks.number - 1].obj, self._document)
        except PastLimitError:
            return None
        low, high = np.split(np.array(record.page_box), 2)
        clips = np.hstack([paths.clips[:, :2].clip(min=low), paths.clips[:, 2:].clip(max=high)])
        moves = np.cumsum(np.diff(record.lines, prepend=-1) != 0)
        moves_before = np.append(0, moves)[np.searchsorted(record.ordinals, paths.strings_before)]
        marks_before = np.searchsorted(marks.moves, moves_before, "right")
        return replace(paths, clips=clips), marks_before, np.array(record.page_box)
