"""Open a PDF, read its true text, and save a repaired copy."""

import logging
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self, TypedDict, Unpack

import pikepdf
import pypdfium2

from detofu import _pipeline, _report, _write
from detofu._decide import hinted
from detofu._source import Original, Source
from detofu.errors import InputError, OutputError, UsageError
from detofu.results import Font, Page
from detofu.values import MIN_CONFIDENCE, Settings

_log = logging.getLogger("detofu")


class _Options(TypedDict, total=False):
    password: str | None
    languages: Iterable[str]
    trust_maps: bool
    min_confidence: float


class Document:
    """A PDF whose text has been read. Get one from `detofu.open`."""

    pages: list[Page]
    fonts: list[Font]
    warnings: list[str]
    """What should not be relied on: unread or doubtful glyphs, overruled maps, scanned pages."""

    def __init__(
        self,
        original: Original,
        password: str | None,
        pages: Iterable[int] | None,
        settings: Settings,
    ) -> None:
        self._original, self._settings = original, settings
        self._pdf, self._closed = original.open(password), False
        with self._naming_damage():
            self._reading = _pipeline.read(self._pdf, self._page_numbers(pages), settings)
        self.fonts, self.pages = _report.results(self._reading)
        self.warnings = list(map(_report.printable, _report.warnings(self._reading, self.fonts)))

    def __repr__(self) -> str:
        return f"<Document {self._original.name}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Let go of the PDF. The pages and fonts stay usable."""
        self._pdf.close()
        self._closed = True

    def to_bytes(self, *, invalidate_signatures: bool = False) -> bytes:
        """The whole PDF, repaired. One that needs no repair comes back byte for byte."""
        name, data = self._original.name, self._original.data
        if self._closed:
            raise UsageError(f"{name}: the document is closed")
        with self._naming_damage():
            reading = self._reading
            if len(self.pages) < len(self._pdf.pages):  # the other pages share these fonts
                reading = _pipeline.read(self._pdf, self._page_numbers(None), self._settings)
            maps = _write.new_maps(reading.survey.fonts, reading.survey.glyphs, reading.decisions)
            if not maps:
                return data
            if not invalidate_signatures and _write.is_signed(self._pdf, len(data)):
                raise OutputError(
                    f"{name}: it is signed, and a repair would invalidate the signature; "
                    "use --invalidate-signatures (invalidate_signatures=True) to accept that"
                )
            return _write.with_maps(self._pdf, maps)

    def save(
        self,
        target: str | os.PathLike[str],
        *,
        overwrite: bool = False,
        invalidate_signatures: bool = False,
    ) -> None:
        """Write the repaired PDF, whole or not at all, and never over the source."""
        _write.check_target(Path(target), self._original.path, overwrite)
        _write.write_whole(Path(target), self.to_bytes(invalidate_signatures=invalidate_signatures))

    def _page_numbers(self, wanted: Iterable[int] | None) -> list[int]:
        present, numbers = range(1, len(self._pdf.pages) + 1), set()
        if not present:
            raise InputError(f"{self._original.name}: the PDF has no pages")
        for number in present if wanted is None else wanted:
            if number not in present:
                last = f"the last is {len(present)}" if number > 0 else "the first is 1"
                raise UsageError(f"{self._original.name}: there is no page {number}; {last}")
            numbers.add(number)
        return sorted(numbers)

    @contextmanager
    def _naming_damage(self) -> Iterator[None]:
        try:
            yield
        except (pikepdf.PikepdfError, pypdfium2.PdfiumError) as error:
            cause = str(error).rpartition(": ")[2]
            raise InputError(f"{self._original.name}: the PDF is damaged ({cause})") from error


def open(  # noqa: A001
    source: Source,
    *,
    pages: Iterable[int] | None = None,
    password: str | None = None,
    languages: Iterable[str] = (),
    trust_maps: bool = False,
    min_confidence: float = MIN_CONFIDENCE,
) -> Document:
    """Read a PDF from a path, bytes or a binary file.

    Args:
        pages: the pages to read, numbered from 1; all of them by default.
        password: the user's or the owner's, for a locked file.
        languages: BCP 47 tags such as "ja". They are a hint, and never required.
        trust_maps: keep whatever text the PDF gives, without checking it against the shapes.
        min_confidence: a recovered glyph that is less sure than this becomes U+FFFD.
    """
    if not 0 <= min_confidence <= 1:
        raise UsageError(f"the minimum confidence must be from 0 to 1, not {min_confidence}")
    tags = languages.split(",") if isinstance(languages, str) else languages
    settings = Settings(hinted(tags), trust_maps, min_confidence)
    return Document(Original.read(source), password, pages, settings)


def extract_text(
    source: Source,
    *,
    pages: Iterable[int] | None = None,
    layout: bool = False,
    dehyphenate: bool = False,
    **options: Unpack[_Options],
) -> str:
    """The true text, with a form feed after each page. It takes `open`'s options, and logs warnings."""
    with open(source, pages=pages, **options) as document:
        _log_warnings(document)
        texts = (
            page.extract_text(layout=layout, dehyphenate=dehyphenate) for page in document.pages
        )
        return "".join(f"{text}\f" for text in texts)


def repair(
    source: Source,
    target: str | os.PathLike[str],
    *,
    overwrite: bool = False,
    invalidate_signatures: bool = False,
    **options: Unpack[_Options],
) -> None:
    """Write a copy that looks the same and has true text. It takes `open`'s options, and logs warnings."""
    with open(source, **options) as document:
        document.save(target, overwrite=overwrite, invalidate_signatures=invalidate_signatures)
        _log_warnings(document)


def _log_warnings(document: Document) -> None:
    for warning in document.warnings:
        _log.warning("%s: %s", document._original.name, warning)
