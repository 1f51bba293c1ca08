"""Open a PDF, read its true text, and save a repaired copy."""

import logging
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Self, TypedDict, Unpack

import pikepdf
import pypdfium2

from detofu import _pipeline
from detofu._decide.corrections import Overrides, corrections_file, references
from detofu._io import files
from detofu._io.limits import PastLimitError
from detofu._io.source import Original, Source
from detofu._language.mixture import hinted
from detofu._ocr.installation import OcrError, checked_packs
from detofu._pdf.host import fork_guard, fork_guarded
from detofu._pdf.objects import Objects
from detofu._pdf.opening import open_pdf
from detofu._pdf.streams import bounded_streams
from detofu._report import findings
from detofu._structure import DocumentStructure
from detofu.blocks import Section
from detofu.errors import InputError, LimitError, UsageError
from detofu.results import Font, Page, wants_prose
from detofu.settings import MIN_CONFIDENCE, Limits, Settings
from detofu.tables import Table
from detofu.values import Finding

_log = logging.getLogger("detofu")
_Path = str | os.PathLike[str]
_DEFAULT_LIMITS = Limits()


class _Options(TypedDict, total=False):
    password: str | None
    languages: Iterable[str]
    ocr: bool
    trust_maps: bool
    min_confidence: float
    corrections: _Path | Iterable[_Path]
    reference_fonts: _Path | Iterable[_Path]
    limits: Limits


@fork_guarded
class Document:
    """A PDF whose text has been read. Get one from `detofu.open`."""

    pages: list[Page]
    fonts: list[Font]
    findings: list[Finding]
    """What should not be relied on: unread or doubtful glyphs, overruled maps, scanned pages."""
    warnings: list[str]
    """A sentence for each finding."""

    @fork_guard()
    def __init__(
        self,
        original: Original,
        password: str | None,
        pages: Iterable[int] | None,
        settings: Settings,
        overrides: Overrides,
        limits: Limits,
        ocr_packs: tuple[str, ...] | None,
    ) -> None:
        self._original, self._password, self._limits = original, password, limits
        with self._naming_faults():
            self._pdf = open_pdf(original, password, limits)
        self._read = partial(
            _pipeline.read,
            self._pdf,
            settings=settings,
            overrides=overrides,
            limits=limits,
            ocr_packs=ocr_packs,
        )
        with self._naming_faults():
            self._analysis = analysis = self._read(self._page_numbers(pages))
            self.findings = findings.findings(analysis)
        self.fonts = [Font(font) for font in analysis.fonts]
        self._structure = analysis.structure(original.name)
        self.pages = [Page(analysis, page, self.fonts, self._structure) for page in analysis.pages]
        self.warnings = [finding.message for finding in self.findings]

    def __repr__(self) -> str:
        return f"<Document {self._original.name}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """The source was read whole, so nothing is held open, and the results stay usable."""

    @cached_property
    def objects(self) -> Mapping[int, Any]:
        """The file's objects as it was given, by object number."""
        return Objects(open_pdf(self._original, self._password, self._limits, as_given=True))

    @cached_property
    def sections(self) -> list[Section]:
        """The Markdown, cut at its headings. No paragraph or table is cut at a page's end."""
        from detofu._export.prose import sections  # plain text starts sooner without it

        unread = {page.number for page in self.pages if not page.confidence}
        return sections(self._structure, unread)

    @cached_property
    def tables(self) -> list[Table]:
        """Each table whole, also if it runs over pages. They are found when first asked for."""
        return [whole.table for whole in self._structure.whole_tables]

    def extract_text(
        self,
        *,
        layout: bool = False,
        dehyphenate: bool = False,
        paragraphs: bool = False,
        markdown: bool = False,
        page_marks: bool = False,
    ) -> str:
        """The true text, with a form feed after each page unless it is Markdown.

        Args:
            layout: keep columns aligned.
            dehyphenate: join the words that are split at a line's end.
            paragraphs: give each paragraph on one line, with a blank line between, and leave out
                running heads, page numbers and furigana. Split words are always joined.
            markdown: the same, with headings, lists and tables marked up.
            page_marks: in Markdown, put `<!-- page 3 -->` before each page's first new block.
        """
        if page_marks and not markdown:
            raise UsageError("page_marks needs markdown; other text has a form feed after a page")
        if wants_prose(layout, paragraphs, markdown):
            from detofu._export import prose  # plain text starts sooner without it

            if markdown:
                return prose.document_markdown(self._structure, page_marks)
            return prose.document_paragraphs(self._structure)
        texts = (page.extract_text(layout=layout, dehyphenate=dehyphenate) for page in self.pages)
        return "".join(f"{text}\f" for text in texts)

    def to_bytes(self, *, invalidate_signatures: bool = False) -> bytes:
        """The whole PDF, repaired. One that needs no repair comes back byte for byte."""
        from detofu._repair import repaired  # plain text needs none of it

        with self._naming_faults():
            analysis = self._analysis
            if len(self.pages) < len(self._pdf.pages):  # the other pages share these fonts
                analysis = self._read(self._page_numbers(None))
            with bounded_streams(self._limits):
                return repaired(analysis, self._original, self._password, invalidate_signatures)

    def save(
        self, target: _Path, *, overwrite: bool = False, invalidate_signatures: bool = False
    ) -> None:
        """Write the repaired PDF, whole or not at all, and never over the source."""
        files.check_target(Path(target), self._original.path, overwrite)
        files.write_whole(Path(target), self.to_bytes(invalidate_signatures=invalidate_signatures))

    def _page_numbers(self, wanted: Iterable[int] | None) -> list[int]:
        present, numbers = range(1, len(self._pdf.pages) + 1), set[int]()
        if not present:
            raise InputError(f"{self._original.name}: the PDF has no pages")
        for number in present if wanted is None else wanted:
            if not hasattr(number, "__index__"):
                raise UsageError(f"pages are whole numbers, as in [1, 2, 7], not {wanted!r}")
            if number not in present:
                last = f"the last is {len(present)}" if number > 0 else "the first is 1"
                raise UsageError(f"{self._original.name}: there is no page {number}; {last}")
            numbers.add(number)
        return sorted(numbers)

    @contextmanager
    def _naming_faults(self) -> Iterator[None]:
        name = self._original.name
        try:
            yield
        except (pikepdf.PikepdfError, pypdfium2.PdfiumError) as error:
            cause = str(error).rpartition(": ")[2]
            raise InputError(f"{name}: the PDF is damaged ({cause})") from error
        except OcrError as error:
            raise InputError(f"{name}: {error}") from error
        except PastLimitError as error:
            raise LimitError(f"{name}: {error}") from None


def analysis_of(document: Document) -> _pipeline.Analysis:
    """For the command's views, which show more than the library does. It is not public."""
    return document._analysis


def structure_of(document: Document) -> DocumentStructure:
    """For the command's tables, as `analysis_of` is for its other views."""
    return document._structure


def open(  # noqa: A001
    source: Source,
    *,
    pages: Iterable[int] | None = None,
    password: str | None = None,
    languages: Iterable[str] = (),
    ocr: bool = False,
    trust_maps: bool = False,
    min_confidence: float = MIN_CONFIDENCE,
    corrections: _Path | Iterable[_Path] = (),
    reference_fonts: _Path | Iterable[_Path] = (),
    limits: Limits = _DEFAULT_LIMITS,
) -> Document:
    """Read a PDF from a path, bytes or a binary file.

    Args:
        pages: the pages to read, numbered from 1; all of them by default.
        password: the user's or the owner's, for a locked file.
        languages: BCP 47 tags such as "ja". They are a hint, and choose the packs for OCR.
        ocr: read the pages that are scanned, or whose OCR layer is garbage, with Tesseract.
        trust_maps: keep whatever text the PDF gives, without checking it against the shapes.
        min_confidence: a recovered glyph that is less sure than this becomes U+FFFD.
        corrections: one or more corrections files. Where they disagree, the later holds.
        reference_fonts: one or more folders that hold the PDF's original typefaces.
        limits: how large a PDF may be.
    """
    if not 0 <= min_confidence <= 1:
        raise UsageError(f"the minimum confidence must be from 0 to 1, not {min_confidence}")
    tags = languages.split(",") if isinstance(languages, str) else list(languages)
    entries = tuple(entry for path in _paths(corrections) for entry in corrections_file.load(path))
    with fork_guard():
        settings = Settings(hinted(tags), trust_maps, min_confidence)
        faces = tuple(
            face for folder in _paths(reference_fonts) for face in references.load(folder)
        )
    overrides = Overrides(entries, faces)
    packs = checked_packs(tags) if ocr else None
    original = Original.read(source, limits)
    return Document(original, password, pages, settings, overrides, limits, packs)


def _paths(given: _Path | Iterable[_Path]) -> Iterable[_Path]:
    return [given] if isinstance(given, str | os.PathLike) else given


def extract_text(
    source: Source,
    *,
    pages: Iterable[int] | None = None,
    layout: bool = False,
    dehyphenate: bool = False,
    paragraphs: bool = False,
    markdown: bool = False,
    page_marks: bool = False,
    **options: Unpack[_Options],
) -> str:
    """The true text, as `Document.extract_text` gives it. The other options are `open`'s."""
    document = open(source, pages=pages, **options)
    _log_warnings(document)
    return document.extract_text(
        layout=layout,
        dehyphenate=dehyphenate,
        paragraphs=paragraphs,
        markdown=markdown,
        page_marks=page_marks,
    )


def repair(
    source: Source,
    target: _Path,
    *,
    overwrite: bool = False,
    invalidate_signatures: bool = False,
    **options: Unpack[_Options],
) -> None:
    """Write a copy that looks the same and has true text. The other options are `open`'s."""
    document = open(source, **options)
    document.save(target, overwrite=overwrite, invalidate_signatures=invalidate_signatures)
    _log_warnings(document, findings.repair_findings(document._analysis))


def _log_warnings(document: Document, more: Iterable[Finding] = ()) -> None:
    for finding in (*document.findings, *more):
        _log.warning("%s: %s", document._original.name, finding.message)
