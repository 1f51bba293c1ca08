"""Put each result where it belongs, so that a run can be killed at any moment and resumed."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

from detofu._cli.batch.plan import Destination, OutputGuard
from detofu._cli.batch.receipts import Receipt, Receipts, digest, digest_of_file, stamp
from detofu._cli.batch.tasks import Outcome, Task
from detofu._cli.console import write_result
from detofu._io import files
from detofu._io.deflated import Data
from detofu._io.messages import some


class ResultWriter:
    """Writes the outcomes of one run.

    Args:
        receipts: None if this kind of result needs none.
        is_partial: the run reads only some pages, so it leaves the results of the others.
    """

    def __init__(
        self,
        destination: Destination,
        guard: OutputGuard,
        receipts: Receipts | None,
        is_partial: bool,
    ) -> None:
        self._destination, self._guard, self._receipts = destination, guard, receipts
        self._is_partial = is_partial
        self._names_in = cache(_names_by_stem)  # a folder is listed once, before it is written to

    def write(self, task: Task, outcome: Outcome) -> None:
        """Write the result. The outcome gains a warning about each old file that stays."""
        if outcome.error or outcome.skipped:
            return
        for path, data in outcome.files.items():
            self._guard.claim(path, task.name)
            files.make_folder(path.parent)
            self._put({path: data})
        if task.target is None:
            if outcome.output is not None:
                write_result(outcome.output)
        elif self._destination.in_place:
            assert isinstance(outcome.output, bytes)
            self._remove_leftovers(task.target)
            files.write_in_place(task.target, outcome.output)
        else:
            self._write_files(task, task.target, outcome)

    def _write_files(self, task: Task, target: Path, outcome: Outcome) -> None:
        result: dict[Path, Data] = {task.part(name): data for name, data in outcome.parts.items()}
        for path in result:
            self._guard.claim(path, task.name)
        if outcome.output is not None:
            result[target] = outcome.output
        if result and self._destination.folder is not None:
            files.make_folder(target.parent)
        old = self._receipts.load(target) if self._receipts else None
        kept = self._kept(result, old)
        changes = {path: data for path, data in result.items() if path not in kept}
        if self._receipts is None:
            self._put(changes)
        else:
            digests = {path.name: [digest(data)] for path, data in result.items()}
            new = Receipt(stamp(task.source), self._receipts.settings, digests, outcome.code)
            new = self._put_with_receipt(self._receipts.path(target), target, changes, old, new)
            if strays := self._other_parts(target, new):
                outcome.warnings.append(
                    f"not from this run, but left in {target.parent}: {some(strays)}"
                )
        outcome.skipped = bool(kept) and not changes
        if differing := [str(p) for p in kept if digest_of_file(p) != digest(result[p])]:
            outcome.warnings.append(
                f"--skip-existing keeps {some(differing)}, though this run's result differs"
            )

    def _kept(self, result: Mapping[Path, Data], old: Receipt | None) -> list[Path]:
        """The files that --skip-existing spares: of a whole result, those not known to be ours."""
        is_whole = all(map(files.is_stored, result)) and (old is None or old.code is not None)
        if not (self._destination.skip_existing and is_whole):
            return []
        return [path for path in result if not (old and old.vouches_for(path))]

    def _put_with_receipt(
        self,
        path: Path,
        target: Path,
        changes: Mapping[Path, Data],
        old: Receipt | None,
        new: Receipt,
    ) -> Receipt:
        """Replace the old receipt's files with the new one's, and return the stored receipt."""
        files.make_folder(path.parent)
        old = old or new._replace(files={})
        if changes:  # if the run is killed, the next one must know both sets of files as ours
            both = {name: old.files.get(name, []) + new.files[name] for name in new.files}
            self._put({path: old._replace(files=old.files | both, code=None).to_bytes()})
            self._put(changes)
        for name in old.files.keys() - new.files.keys():
            stale = target.parent / Path(name).name
            if not old.vouches_for(stale):
                continue
            if self._is_partial and old.source == new.source:
                new.files[name] = old.files[name]
            else:
                files.remove(stale)
        self._put({path: new.to_bytes()})
        return new

    def _other_parts(self, target: Path, receipt: Receipt) -> list[str]:
        """The files that are named like parts of this result, but are not in its receipt."""
        if self._destination.parts is None:
            return []
        pattern = f"*.{self._destination.parts}{target.suffix}"
        return [
            name
            for name in self._names_in(target.parent).get(target.stem, ())
            if fnmatchcase(name, pattern)
            and name not in receipt.files
            and files.is_stored(target.parent / name)
        ]

    def _put(self, contents: Mapping[Path, Data]) -> None:
        for path in contents:
            self._remove_leftovers(path)
        files.write_together(contents)

    def _remove_leftovers(self, target: Path) -> None:
        """Remove the temporary files that a killed run was writing for this target."""
        stem = files.temporary_stem(target)
        for name in self._names_in(stem.parent).get(stem.name, ()):
            files.remove(stem.parent / name)


def _names_by_stem(folder: Path) -> Mapping[str, Iterable[str]]:
    """Group a folder's names by what precedes their last two suffixes, as `a` in `a.part.csv`."""
    names = defaultdict(list)
    for name in sorted(next(os.walk(folder), ("", [], []))[2]):
        names[name.rsplit(".", 2)[0]].append(name)
    return names
