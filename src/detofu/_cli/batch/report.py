"""The report: a line of JSON for each file. docs/json.md has the format."""

import codecs
import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from detofu._cli.batch.tasks import Outcome, Task
from detofu._export.json_lines import finding_fields, json_result
from detofu._io.files import is_stored, make_folder, naming_write_faults, open_stream, write_all
from detofu.errors import OutputError

_ROW_START = b'{"version"'


@contextmanager
def reporting(path: Path | None, resuming: bool) -> Iterator[Callable[[Task, Outcome], None]]:
    """Open the report, and give a function that writes a file's row without buffering."""
    if path is None:
        yield lambda task, outcome: None
        return
    make_folder(path.parent)
    with naming_write_faults(path):
        if resuming and is_stored(path):
            _end_with_a_whole_row(path)
        file = open_stream(path, append=resuming)

    def note(task: Task, outcome: Outcome) -> None:
        with naming_write_faults(path):
            write_all(file, _row(task, outcome))

    with file:
        yield note


def _row(task: Task, outcome: Outcome) -> bytes:
    is_kept = outcome.skipped and task.target is not None and task.target.exists()
    is_written = outcome.output is not None or is_kept
    return json_result(
        task.name,
        status="failed" if outcome.error else "skipped" if outcome.skipped else "done",
        exit_code=outcome.code,
        output=str(task.target) if task.target and is_written else None,
        parts=[str(task.part(name)) for name in outcome.parts],
        error=outcome.error,
        **finding_fields(outcome.findings, outcome.warnings),
        **outcome.info,
    )


def _end_with_a_whole_row(path: Path) -> None:
    """Prepare a report for appending: drop a half-written last row, or add a missing newline."""
    with path.open("r+b") as file:
        line = b""
        for number, line in enumerate(file, 1):
            if _is_row_or_blank(line):
                continue
            if not _is_half_a_row(line):
                raise OutputError(
                    f"{path}: line {number} is not a row of a report in UTF-8, "
                    "so no row is added; give the report another name"
                )
            if not line.endswith(b"\n"):
                file.truncate(file.tell() - len(line))
                return
        if line.removeprefix(codecs.BOM_UTF8) and not line.endswith(b"\n"):
            file.seek(0, os.SEEK_END)
            file.write(b"\n")


def _is_row_or_blank(line: bytes) -> bool:
    try:
        text = line.decode("utf-8-sig")
        return not text.strip() or isinstance(json.loads(text), dict)
    except ValueError:
        return False


def _is_half_a_row(line: bytes) -> bool:
    """Is this the start of a row, perhaps followed by the zeros that a power cut leaves?"""
    written = line.rstrip(b"\0\r\n")
    return _ROW_START.startswith(written[: len(_ROW_START)]) and b"\r" not in written
