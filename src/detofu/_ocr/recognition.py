"""Draw a scanned page, and have OCRmyPDF's Tesseract engine read it.

OCRmyPDF's whole pipeline writes a new PDF. It would lose each word's confidence and the file's
encryption, so only its engine and its hOCR parser are used. Neither needs Ghostscript.
"""

import math
import os
import unicodedata
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pikepdf
from ocrmypdf import ExitCodeException, OcrElement, OcrEngine, OcrOptions
from ocrmypdf.builtin_plugins.tesseract_ocr import TesseractOcrEngine, TesseractOptions
from ocrmypdf.hocrtransform import HocrParser
from PIL import Image
from pypdfium2 import PdfPage, raw

from detofu._io.messages import cause
from detofu._ocr.installation import ORIENTATION_PACK, OcrError, installed_packs
from detofu._ocr.leftovers import unread_print, with_leftovers
from detofu._ocr.scans import is_blank
from detofu._pdf import pdfium

_ENGINE: OcrEngine = TesseractOcrEngine()
_POINTS_PER_INCH = 72
# A scan is drawn at its own resolution. One that is coarser than 300 dpi is enlarged, because
# Tesseract then reads it better, but not past the size of a sheet of A4 at that resolution.
_BEST_DPI, _LONGEST_ENLARGED_SIDE, _MOST_PIXELS, _LONGEST_SIDE = 300, 3508, 40_000_000, 32_000
_LEAST_DPI = 70  # Tesseract ignores a lower resolution
_ANY_LAYOUT, _ONE_BLOCK = 3, 6  # Tesseract's page segmentation modes
_NO_TIMEOUT = 1_000_000  # seconds; at its own timeout the engine silently gives an empty page
# The mean confidence of a page's letters. Print in the right language is at about 0.9, and print
# that is upside down or in another script at about 0.3.
_LEAST_CONFIDENCE, _UPRIGHT_CONFIDENCE = 0.55, 0.7


@dataclass(frozen=True)
class PageImage:
    """A picture of a page. Its pixel at x, y shows the point `corner + x * right + y * down`."""

    image: Image.Image
    corner: complex
    right: complex
    down: complex

    @property
    def dpi(self) -> int:
        return max(round(_POINTS_PER_INCH / abs(self.right)), _LEAST_DPI)

    def point(self, pixel: complex) -> complex:
        return self.corner + pixel.real * self.right + pixel.imag * self.down

    def turned(self, quarters: int) -> "PageImage":
        """The picture after some quarter turns anticlockwise."""
        if not quarters:
            return self
        image = self.image.transpose(Image.Transpose.ROTATE_90)
        once = PageImage(image, self.point(self.image.width), self.down, -self.right)
        return once.turned(quarters - 1)


@dataclass(frozen=True)
class Recognition:
    """The lines that OCR found in a picture."""

    picture: PageImage
    lines: list[OcrElement]

    @property
    def confidence(self) -> float:
        """The mean over its characters, or 0 if it has none."""
        words = [word for line in self.lines for word in line.words]
        total = sum(len(word.text) * (word.confidence or 0) for word in words)
        return total / max(sum(len(word.text) for word in words), 1)

    @property
    def is_upright(self) -> bool:
        sideways = sum(bool(line.textangle) for line in self.lines)
        return self.confidence >= _UPRIGHT_CONFIDENCE and 2 * sideways < len(self.lines)


def recognise(
    pdf: pikepdf.Pdf, number: int, packs: tuple[str, ...], with_paths: bool
) -> Recognition | None:
    """Read a page, without its live text. Returns None if it shows something that is illegible."""
    with pdfium.page_alone(pdf, number) as alone:
        picture = _drawn(alone, with_paths)
    try:
        with TemporaryDirectory(prefix="detofu-") as folder:
            found = _Tesseract(packs, Path(folder)).read(picture)
    except OSError as error:
        raise OcrError(f"OCR failed on page {number}: {cause(error)}") from error
    except ExitCodeException as error:
        raise OcrError(f"Tesseract failed on page {number}: {error.__cause__ or error}") from error
    if found.confidence >= _LEAST_CONFIDENCE:
        return found
    return replace(found, lines=[]) if is_blank(np.asarray(picture.image)) else None


def _drawn(page: PdfPage, with_paths: bool) -> PageImage:
    left_out = {raw.FPDF_PAGEOBJ_TEXT} | (set() if with_paths else {raw.FPDF_PAGEOBJ_PATH})
    largest = 0
    for part in page.get_objects():
        if part.type in left_out:
            raw.FPDFPageObj_SetIsActive(part, False)
        elif part.type == raw.FPDF_PAGEOBJ_IMAGE:
            largest = max(largest, math.prod(part.get_px_size()))
    area, side = math.prod(page.get_size()), max(page.get_size())
    enlarged = min(_BEST_DPI / _POINTS_PER_INCH, _LONGEST_ENLARGED_SIDE / side)
    scale = max(math.sqrt(largest / area), enlarged)
    scale = min(scale, math.sqrt(_MOST_PIXELS / area), _LONGEST_SIDE / side)
    bitmap = page.render(scale, grayscale=True, draw_annots=False, may_draw_forms=False)
    image, to_page = bitmap.to_pil().copy(), bitmap.get_posconv(page).to_page
    width, height = image.size
    corner, right, bottom = (complex(*to_page(*at)) for at in ((0, 0), (width, 0), (0, height)))
    return PageImage(image, corner, (right - corner) / width, (bottom - corner) / height)


class _Tesseract:
    """Runs the engine on one core, with its files in `folder`."""

    def __init__(self, packs: tuple[str, ...], folder: Path) -> None:
        self._folder, self._image = folder, folder / "page.tif"
        config = folder / "config"
        config.write_text("hocr_font_info 1\n")  # adds each word's font size
        OcrOptions.register_plugin_models({"tesseract": TesseractOptions})
        self._options = OcrOptions(
            input_file=self._image,
            output_file=os.devnull,
            languages=list(packs),
            tesseract_config=[str(config)],
        )
        self._options.tesseract.timeout = _NO_TIMEOUT
        self._options.tesseract.omp_thread_limit = 1

    def read(self, picture: PageImage) -> Recognition:
        found = self._upright(picture)
        if found.confidence < _LEAST_CONFIDENCE:
            return found
        if (rest := unread_print(found.picture.image, found.lines)) is None:
            return found
        leftovers = self._read(replace(found.picture, image=rest), _ONE_BLOCK)
        return replace(found, lines=with_leftovers(found.lines, leftovers.lines))

    def _upright(self, picture: PageImage) -> Recognition:
        """Finding the orientation takes half as long as reading, so it is done only in doubt."""
        found = self._read(picture)
        if found.is_upright or not found.lines or ORIENTATION_PACK not in installed_packs():
            return found
        if not (angle := _ENGINE.get_orientation(self._image, self._options).angle):
            return found
        turned = self._read(picture.turned(angle // 90))
        return turned if turned.is_upright or turned.confidence > found.confidence else found

    def _read(self, picture: PageImage, segmentation: int = _ANY_LAYOUT) -> Recognition:
        picture.image.save(self._image, dpi=(picture.dpi, picture.dpi))
        self._options.tesseract.pagesegmode = segmentation
        hocr = self._folder / "page.hocr"
        _ENGINE.generate_hocr(self._image, hocr, hocr.with_suffix(".txt"), self._options)
        is_empty = not hocr.stat().st_size
        return Recognition(picture, [] if is_empty else _VerbatimParser(hocr).parse().lines)


class _VerbatimParser(HocrParser):
    """OCRmyPDF's parser applies NFKC, which turns m² into m2 and splits Thai's sara am."""

    @staticmethod
    def _normalize_text(text: str) -> str:
        return unicodedata.normalize("NFC", text).strip()
