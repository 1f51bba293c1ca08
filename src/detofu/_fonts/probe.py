"""Ask PDFium about a font's codes, since it knows the standard encodings, CMaps and metrics."""

import ctypes
import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import pikepdf
import pypdfium2
from pikepdf import Dictionary, Name
from pypdfium2 import raw

from detofu._pdf import pdfium
from detofu._pdf.font_copy import FontCopier, FontCopy
from detofu._values import Claim, Floats, MappingSource

_CODES_PER_PAGE = 200
_PAGE = (1000, 1000)
_SIZE = 10
_CELL, _MARGIN, _INNER_CELL = 56, 2, 52  # pixels; 256 cells fit on the widest page that PDF allows
_PALEST_INK = 224
_LARGEST_COLLECTION = 31_000  # CIDs
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\u200f\ufb1d-\ufdff\ufe70-\ufeff]")
_DECOMPOSED_ARABIC, _FIRST_SURROGATE = range(0x675, 0x6D4), 0xD800
_LINE_PITCH = 10_000  # so large that even a huge Type 3 glyph stays on its own line


class ProbedMetrics(NamedTuple):
    advances: Floats  # in text space units, signed: negative down a vertical line
    boxes: Floats  # left, bottom, right and top; none unless they were asked for
    embedded: bool  # false if PDFium would draw with a substitute


def measure(
    font: FontCopy, codes: list[bytes], vertical: bool, with_boxes: bool = False
) -> ProbedMetrics:
    """Measure advances by showing the codes in a row, and reading where each one begins."""
    rows = ["".join(f"<{c.hex()}> Tj " for c in [*batch, batch[0]]) for batch in _batches(codes)]
    advances: list[float] = []
    boxes: list[Floats] = []
    embedded = False
    pages = ((_PAGE, f"BT /F {_SIZE} Tf {row}ET") for row in rows)
    with pdfium.scratch_pages(font, pages) as document:
        for page in document:  # the pages stay open, or PDFium would reload the font for each
            count = raw.FPDFPage_CountObjects(page)
            marks = list(map(partial(raw.FPDFPage_GetObject, page.raw), range(count)))
            origins = _origins(marks)
            advances += np.diff(origins[:, int(vertical)]).tolist()
            if with_boxes:
                bounds = [mark.get_bounds() for mark in page.get_objects(max_depth=1)]
                boxes += list(np.reshape(bounds, (-1, 4)) - np.tile(origins, 2))[:-1]
            if marks:
                embedded = raw.FPDFFont_GetIsEmbedded(raw.FPDFTextObj_GetFont(marks[0])) == 1
    if len(advances) != len(codes):  # PDFium could not load the font at all
        advances = [-1.0 if vertical else 0.5] * len(codes)
        return ProbedMetrics(np.array(advances), np.zeros((len(codes), 4)), embedded=False)
    return ProbedMetrics(np.array(advances) / _SIZE, np.array(boxes) / _SIZE, embedded)


def _origins(marks: list[raw.FPDF_PAGEOBJECT]) -> Floats:
    """The origins of text objects. pypdfium2's wrappers would be ten times slower."""
    matrices = (raw.FS_MATRIX * len(marks))()
    for mark, matrix in zip(marks, matrices, strict=True):
        raw.FPDFPageObj_GetMatrix(mark, matrix)
    return np.frombuffer(matrices, np.float32).reshape(-1, 6)[:, 4:].astype(float)


def ink(font: FontCopy, codes: list[bytes], boxes: Floats) -> Floats:
    """Shrink each glyph's box to its ink, by rendering it. A blank glyph's box is all zeros."""
    sides = (boxes[:, 2:] - boxes[:, :2]).max(axis=1)
    scales = _INNER_CELL / np.where(sides > 0, sides, 1)
    origins = _MARGIN - boxes[:, :2] * scales[:, None]
    shown = [
        f"{scale:f} 0 0 {scale:f} {x + _CELL * place:f} {y:f} Tm <{code.hex()}> Tj"
        for place, (code, scale, (x, y)) in enumerate(zip(codes, scales, origins, strict=True))
    ]
    strip = (_CELL * len(codes), _CELL), f"BT /F 1 Tf {' '.join(shown)} ET"
    with pdfium.scratch_pages(font, [strip]) as document:
        inked = document[0].render(grayscale=True).to_numpy()[::-1] < _PALEST_INK
    cells = inked.reshape(_CELL, len(codes), _CELL)
    columns, rows = cells.any(axis=0), cells.any(axis=2).T
    starts = np.column_stack([columns.argmax(axis=1), rows.argmax(axis=1)])
    ends = _CELL - np.column_stack([columns[:, ::-1].argmax(axis=1), rows[:, ::-1].argmax(axis=1)])
    found: Floats = np.hstack([starts - origins, ends - origins]) / scales[:, None]
    return found * columns.any(axis=1, keepdims=True)


def cids(cmap_name: str, codes: list[bytes], vertical: bool = False) -> list[int]:
    """Look codes up in a predefined CMap, by measuring a font whose widths equal its CIDs."""
    with pikepdf.new() as pdf:
        holder = Dictionary(Type=Name.Font, Subtype=Name.CIDFontType0, BaseFont=Name.Counting)
        holder.DW, holder.W = 0, [0, list(range(_LARGEST_COLLECTION))]
        if vertical:
            holder.W2 = [0, [n for cid in range(_LARGEST_COLLECTION) for n in (cid, 0, 0)]]
        font = Dictionary(Type=Name.Font, Subtype=Name.Type0, DescendantFonts=[holder])
        font.Encoding = Name(f"/{cmap_name.removesuffix('V').removesuffix('H')}{'HV'[vertical]}")
        pairs = (f"BT /F 1000 Tf <{code.hex()}> Tj <{code.hex()}> Tj ET" for code in codes)
        with pdfium.scratch_pages(
            FontCopier(pdf).copy(font), [(_PAGE, " ".join(pairs))]
        ) as document:
            places = (mark.get_matrix() for mark in document[0].get_objects(max_depth=1))
            found = [round(place.f if vertical else place.e) for place in places]
    return found[1::2] if len(found) == 2 * len(codes) else [0] * len(codes)


def read(font: FontCopy, codes: list[bytes]) -> dict[bytes, Claim]:
    """The text that PDFium extracts for each code."""
    if not codes:
        return {}
    batches = list(_batches(codes))
    claims: dict[bytes, Claim] = {}
    with pdfium.scratch_pages(font, ((_PAGE, _lines(batch)) for batch in batches)) as document:
        for batch, page in zip(batches, document, strict=True):
            for line, (text, mapped) in _read_lines(page.get_textpage()).items():
                if 0 <= line < len(batch):
                    claims[batch[line]] = _claim(batch[line], text, mapped)
    return claims


def read_as_codes(codes: list[bytes]) -> dict[bytes, Claim]:
    """What `read` would give for two-byte codes that map to nothing: each code as a character.

    The few that PDFium would alter, such as presentation forms, are left out.
    """
    points = ((code, int.from_bytes(code)) for code in codes if len(code) == 2)
    return {
        code: Claim(chr(point), MappingSource.CODE)
        for code, point in points
        if 0 < point < _FIRST_SURROGATE and point not in _DECOMPOSED_ARABIC
    }


def _claim(code: bytes, text: str, mapped: bool) -> Claim:
    # PDFium does not report a missing mapping if the raw code is a right-to-left letter.
    is_right_to_left = len(code) > 1 and _RIGHT_TO_LEFT.search(text)
    return Claim(
        text, MappingSource.ENCODING if mapped and not is_right_to_left else MappingSource.CODE
    )


def _lines(codes: list[bytes]) -> str:
    """Show each code twice on its own line, since PDFium drops a lone space or a final hyphen."""
    return "\n".join(
        f"BT /F {_SIZE} Tf 0 {-line * _LINE_PITCH} Td [<{code.hex()}> -1000 <{code.hex()}>] TJ ET"
        for line, code in enumerate(codes)
    )


def _read_lines(page: pypdfium2.PdfTextPage) -> dict[int, tuple[str, bool]]:
    x, y = ctypes.c_double(), ctypes.c_double()
    lines: dict[int, tuple[str, bool]] = {}
    count, text = page.count_chars(), page.raw
    for index in range(count):
        if raw.FPDFText_IsGenerated(text, index) != 1:
            raw.FPDFText_GetCharOrigin(text, index, x, y)
            line = round(-y.value / _LINE_PITCH)
            char = chr(min(raw.FPDFText_GetUnicode(text, index), 0x10FFFF))
            mapped = raw.FPDFText_HasUnicodeMapError(text, index) != 1
            before, all_mapped = lines.get(line, ("", True))
            lines[line] = before + char, all_mapped and mapped
    return {line: (_first_copy(both), mapped) for line, (both, mapped) in lines.items()}


def _first_copy(both: str) -> str:
    """The first half of a doubled text. It omits any space that PDFium added in the middle."""
    units = (both[: len(both) // 2] or both).encode("utf-16", "surrogatepass")
    return units.decode("utf-16", "replace")


def _batches(codes: list[bytes]) -> Iterator[list[bytes]]:
    return (codes[at : at + _CODES_PER_PAGE] for at in range(0, len(codes), _CODES_PER_PAGE))
