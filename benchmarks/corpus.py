"""Read a corpus of PDFs, and make the broken copies that the suites measure."""

import json
import subprocess
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import pikepdf

from benchmarks import blind

_GROUPS = {"ja": "Japanese", "zh": "Chinese", "ko": "Korean"}
_GROUPS |= dict.fromkeys(("ru", "el"), "Cyrillic, Greek")
_GROUPS |= dict.fromkeys(("ar", "fa", "ur"), "Arabic script")
_GROUPS |= dict.fromkeys(("hi", "mr", "ne", "sa"), "Devanagari")
_GROUPS |= {"he": "Hebrew", "bn": "Bengali", "ta": "Tamil", "te": "Telugu"}
_GROUPS |= {"th": "Thai", "bo": "Tibetan"}
_GROUPS |= dict.fromkeys("am gu hy ka km kn lo mis ml my or pa si".split(), "other scripts")


@dataclass(frozen=True)
class Entry:
    path: Path
    language: str
    phrases: list[str]
    password: str | None

    @property
    def group(self) -> str:
        return _GROUPS.get(self.language.partition("-")[0], "Latin")


def entries(corpus: Path, kind: str) -> list[Entry]:
    rows = map(json.loads, (corpus / "manifest.jsonl").read_text("utf-8").splitlines())
    return [
        Entry(corpus / kind / row["file"], row["lang"], row.get("expect", []), row.get("password"))
        for row in rows
        if row["kind"] == kind
    ]


def prepared(source: Path, suite: str, work: Path) -> Path:
    """The file as a suite needs it: stripped, shuffled, outlined, or else unchanged."""
    if suite not in ("stripped", "shuffled", "outlined"):
        return source
    target = work / suite / source.name
    if target.exists() and target.stat().st_mtime > source.stat().st_mtime:
        return target
    target.parent.mkdir(parents=True, exist_ok=True)
    if suite == "outlined":
        command = ["gs", "-q", "-sDEVICE=pdfwrite", "-dNoOutputFonts", "-o", target, source]
        subprocess.run(command, capture_output=True, check=True)
    else:
        with pikepdf.open(source) as pdf:
            (blind.strip if suite == "stripped" else blind.shuffle)(pdf)
            pdf.save(target)
    return target


def totals(measure: Callable[[Entry], dict], files: list[Entry]) -> dict[str, Counter]:
    """The sums of a measure, for each group of languages and for all."""
    sums: dict[str, Counter] = defaultdict(Counter)
    with ProcessPoolExecutor() as pool:
        for entry, row in zip(files, pool.map(measure, files), strict=True):
            for group in (entry.group, "all"):
                sums[group].update(row | {"files": 1})
    return dict(sorted(sums.items(), key=lambda pair: (pair[0] == "all", pair[0])))


def print_table(title: str, head: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n## {title}\n")
    for row in (head, ["---"] * len(head), *rows):
        print(f"| {' | '.join(map(str, row))} |", flush=True)
