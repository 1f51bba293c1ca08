"""What each command makes of one document."""

import io
import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from detofu import api
from detofu._cli.batch.tasks import Job, Outcome, Task
from detofu._io.messages import counted, printable, some
from detofu.api import Document
from detofu.errors import ExitCode, UsageError
from detofu.results import Font
from detofu.values import DOUBTFUL, UNREAD

_JSON_VERSION = 1
_NO_FONT = "there is no embedded font to write"
_CHAR_FIELDS = ("text", "box", "font", "code", "confidence")
_GLYPH_FIELDS = ("code", "text", "confidence", "reason", "runners_up", "given", "count", "shape")


class _Named(io.BytesIO):
    name = ""


def perform(job: Job, task: Task) -> Outcome:
    source: Path | _Named = task.source if isinstance(task.source, Path) else _Named(task.source)
    if isinstance(source, _Named):
        source.name = task.name
    document, arguments = api.open(source, **job.options), dict(job.arguments)
    strict = arguments.pop("strict", False)
    outcome = _JOBS[job.name](task.name, document, **arguments)
    reading = document._reading
    shown = [(d, n) for d, n in zip(reading.decisions, reading.counts, strict=True) if n]
    unread = sum(count for decision, count in shown if decision.text == UNREAD)
    doubtful = sum(count for decision, count in shown if decision.confidence < DOUBTFUL) - unread
    outcome.facts = {
        "pages": len(document.pages),
        "characters": sum(reading.counts),
        "doubtful": doubtful,
        "unread": unread,
    }
    if strict and (unread or doubtful or reading.damaged_pages):
        outcome.code = ExitCode.BROKEN_TEXT
    return outcome


def _text(name: str, document: Document, layout: bool, dehyphenate: bool, as_json: bool) -> Outcome:
    texts = [page.extract_text(layout=layout, dehyphenate=dehyphenate) for page in document.pages]
    if not as_json:
        return Outcome("".join(f"{text}\f" for text in texts).encode(), warnings=document.warnings)
    pages = [
        {
            "number": page.number,
            "text": text,
            "confidence": page.confidence,
            "chars": [_fields(char, _CHAR_FIELDS) for char in page.chars],
        }
        for page, text in zip(document.pages, texts, strict=True)
    ]
    report = {"version": _JSON_VERSION, "file": name, "pages": pages, "warnings": document.warnings}
    return Outcome(_json(report), warnings=document.warnings)


def _repair(_: str, document: Document, invalidate_signatures: bool) -> Outcome:
    data = document.to_bytes(invalidate_signatures=invalidate_signatures)
    return Outcome(data, warnings=document.warnings)


def _check(name: str, document: Document, as_json: bool) -> Outcome:
    from detofu._views import verdicts

    found = verdicts.verdict(name, document)
    return Outcome(
        _json(found) if as_json else verdicts.table(found, document).encode(),
        warnings=[warning for warning in document.warnings if not warning.startswith("font ")],
        code=ExitCode.BROKEN_TEXT if found["broken"] else ExitCode.DONE,
    )


def _glyphs(
    name: str,
    document: Document,
    font: str | None,
    png: Path | None,
    svg: Path | None,
    as_json: bool,
) -> Outcome:
    from detofu._views.font_export import file_stem
    from detofu._views.sheet import sheet

    fonts, outcome = _chosen(name, document, font), Outcome()
    if png:
        file = io.BytesIO()
        sheet(list(fonts.values())).save(file, "PNG")
        outcome.files[png] = file.getvalue()
    if svg:
        drawable = {number: each for number, each in fonts.items() if each._use.facts.drawable}
        outcome.warnings += [_NO_FONT] * (not drawable)
        for number, each in drawable.items():
            folder = svg / file_stem(number, each)
            outcome.files |= {
                folder / f"{c:04X}.svg": g.svg().encode() for c, g in each.glyphs.items()
            }
    if as_json:
        table = [
            {
                "name": f.name,
                "status": f.status,
                "glyphs": [_fields(g, _GLYPH_FIELDS) for g in f.glyphs.values()],
            }
            for f in fonts.values()
        ]
        outcome.output = _json({"version": _JSON_VERSION, "file": name, "fonts": table})
    return outcome


def _fonts(_: str, document: Document, export: Path | None) -> Outcome:
    from detofu._views.font_export import file_stem, opentype

    lines, files = [], {}
    for number, font in enumerate(document.fonts, 1):
        line = f"{font.name}: {font.kind}, {font.status}, {counted(len(font.glyphs), 'glyph')}"
        if export and font._use.facts.drawable:
            path = export / f"{file_stem(number, font)}.otf"
            files[path], line = opentype(font), f"{line} → {path}"
        lines.append(line)
    return Outcome(_lines(lines), files, [_NO_FONT] * (bool(export) and not files))


def _inspect(
    name: str, document: Document, page: int | None, font: str | None, number: int | None, raw: bool
) -> Outcome:
    from detofu._views import inspection

    if number is not None:
        if number not in document.objects:
            raise UsageError(f"{name}: there is no object {number}")
        value = document.objects[number]
        return Outcome(inspection.raw(value) if raw else _lines(inspection.of_object(value)))
    if font is not None:
        fonts = list(_chosen(name, document, font).values())
        if not raw:
            return Outcome(_lines(line for f in fonts for line in inspection.of_font(document, f)))
        if len(fonts) > 1:
            raise UsageError(f"{name}: {len(fonts)} fonts match {font!r}; use --object instead")
        if (program := fonts[0].program) is None:
            raise UsageError(f"{name}: font {fonts[0].name} has no embedded font file")
        return Outcome(program)
    if page is not None:
        document._page_numbers([page])
        shown = document.pages[page - 1]
        return Outcome(shown.raw_content if raw else _lines(inspection.of_page(document, shown)))
    return Outcome(_lines(inspection.overview(document)))


def _review(name: str, document: Document) -> Outcome:
    from detofu._views import review

    return Outcome(review.page(Path(name).name, document).encode())


def _chosen(name: str, document: Document, wanted: str | None) -> dict[int, Font]:
    """By number: the fonts with that name or resource name, or else with it in their name."""
    fonts = dict(enumerate(document.fonts, 1))
    if wanted is None:
        return fonts
    as_resource = [page.fonts.get(wanted.removeprefix("/")) for page in document.pages]
    exact = {n: font for n, font in fonts.items() if font.name == wanted or font in as_resource}
    if found := exact or {n: f for n, f in fonts.items() if wanted.lower() in f.name.lower()}:
        return found
    names = some([font.name for font in document.fonts]) or "none"
    raise UsageError(f"{name}: no font is called {wanted!r}; it has {names}")


def _fields(item: object, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: getattr(item, name) for name in names}


def _json(value: object) -> bytes:
    """A file's name need not be valid Unicode."""
    return json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace") + b"\n"


def _lines(lines: Iterable[str]) -> bytes:
    return "".join(f"{printable(line)}\n" for line in lines).encode()


_JOBS: dict[str, Callable[..., Outcome]] = {
    "text": _text,
    "repair": _repair,
    "check": _check,
    "glyphs": _glyphs,
    "fonts": _fonts,
    "inspect": _inspect,
    "review": _review,
}
