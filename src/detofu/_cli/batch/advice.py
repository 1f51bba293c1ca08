"""The lines on standard error about a file's findings, which end with the command to run next."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from detofu._cli.shell import command_line
from detofu._io.messages import ranges
from detofu._report.findings import in_brief, in_full, worst_first
from detofu._report.findings.kinds import RULES, Remedy
from detofu.settings import MIN_CONFIDENCE
from detofu.values import Finding, FindingKind

_MOST_LINES, _MOST_COMMANDS = 12, 2


def advice(
    findings: Sequence[Finding],
    source: Path | bytes,
    options: dict[str, Any],
    verbose: bool,
    lines_used: int = 0,
) -> list[str]:
    """Word the findings, and suggest commands for the most serious of them.

    `options` are the arguments of `detofu.open`. `lines_used` counts the command's own warnings,
    which share the limit on lines.
    """
    serious = [finding for finding in findings if finding.severity != "note"] or findings
    by_remedy: dict[Remedy, list[int]] = {}
    for alike in worst_first(serious):
        if remedy := RULES[alike[0].kind].remedy:
            if alike[0].kind is FindingKind.DOUBTFUL_WORD and options.get("ocr"):
                remedy = Remedy.INSPECT  # the review page does not show what OCR read
            pages = by_remedy.setdefault(remedy, [])
            pages += (page for finding in alike for page in finding.pages)
    if Remedy.OCR_LANGUAGE in by_remedy:
        by_remedy.pop(Remedy.OCR, None)  # it has just been tried
    commands = [
        f"next, {remedy.value}: "
        + command_line(_command(remedy, sorted(set(pages)), source, options))
        for remedy, pages in list(by_remedy.items())[:_MOST_COMMANDS]
    ]
    if verbose:
        return in_full(findings) + commands
    return in_brief(findings, _MOST_LINES - lines_used - len(commands)) + commands


def _command(
    remedy: Remedy, pages: list[int], source: Path | bytes, options: dict[str, Any]
) -> list[str]:
    file = _argument(source) if isinstance(source, Path) else "FILE.pdf"
    match remedy:
        case Remedy.OCR:
            return ["detofu", "text", file, *_reading_flags(options | {"ocr": True})]
        case Remedy.OCR_LANGUAGE:
            return ["detofu", "text", file, *_reading_flags(options | {"languages": ["LANGUAGE"]})]
        case Remedy.FORCED_OCR:
            target = f"{file.removesuffix('.pdf')}.ocr.pdf"
            return ["ocrmypdf", "--force-ocr", "--pages", ranges(pages), file, target]
        case Remedy.UNPACK:
            return ["pdfdetach", "-saveall", file]
        case Remedy.INSPECT:
            return ["detofu", "inspect", file, "--page", str(pages[0]), *_password(options)]
        case Remedy.REVIEW:
            return ["detofu", "review", file, *_reading_flags(options | {"ocr": False})]
        case Remedy.TEXT:
            return ["detofu", "text", file, *_reading_flags(options)]
        case Remedy.CHECK:
            return ["detofu", "check", file, *_reading_flags(options | {"ocr": False})]


def _reading_flags(options: dict[str, Any]) -> list[str]:
    """The flags with which the next command reads the file as this one did."""
    flags = _password(options)
    if options.get("pages"):
        flags += "--pages", ranges(sorted(set(options["pages"])))
    if options["languages"]:
        flags += "--lang", ",".join(options["languages"])
    if options.get("ocr"):
        flags.append("--ocr")
    if options["trust_maps"]:
        flags.append("--trust-maps")
    if options["min_confidence"] != MIN_CONFIDENCE:
        flags += "--min-confidence", str(options["min_confidence"])
    for file in options["corrections"]:
        flags += "--corrections", _argument(file)
    for folder in options["reference_fonts"]:
        flags += "--reference-fonts", _argument(folder)
    return flags


def _password(options: dict[str, Any]) -> list[str]:
    """A placeholder for the password, because standard error often ends up in a log."""
    return [] if options["password"] is None else ["--password", "PASSWORD"]


def _argument(path: Path) -> str:
    return f"./{path}" if str(path).startswith("-") else str(path)
