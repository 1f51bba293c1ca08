"""Find the PDFs in a folder, at any depth and through links to other folders."""

import os
from collections import deque
from pathlib import Path
from typing import NamedTuple

from detofu._io.files import identity
from detofu._io.messages import cause


class FolderContents(NamedTuple):
    pdfs: list[Path]
    unfollowed: list[Path]  # links to folders whose PDFs are not among them
    errors: dict[Path, str]  # why a folder could not be listed


def search(folder: Path, results: Path | None, follow_links: bool) -> FolderContents:
    """Visit each folder once, under its own name if it has one in the tree.

    The folder of `results` is left out. A link is not followed to a folder that holds `folder`,
    since it might lead to a whole disk.
    """
    contents, errors = FolderContents([], [], {}), list[OSError]()
    seen = {identity(results)} - {identity(folder)} if results else set()
    above = set(map(identity, folder.resolve().parents))

    def is_new(path: Path) -> bool:
        count = len(seen)
        seen.add(identity(path))
        return len(seen) > count

    tops = deque([folder])
    while tops:
        if not is_new(top := tops.popleft()):
            continue
        if top != folder and (not follow_links or identity(top) in above):
            contents.unfollowed.append(top)
            continue
        for parent, children, names in os.walk(top, onerror=errors.append):
            paths = [Path(parent, name) for name in sorted(children)]
            tops += filter(_is_link, paths)
            children[:] = [path.name for path in paths if not _is_link(path) and is_new(path)]
            contents.pdfs.extend(Path(parent, name) for name in sorted(filter(_is_pdf, names)))
    contents.errors.update((Path(error.filename), cause(error)) for error in errors)
    return contents


def _is_link(path: Path) -> bool:
    """Unlike `Path.is_symlink`, this is also true of a junction on Windows."""
    try:
        return bool(path.readlink())
    except (OSError, ValueError):
        return False


def _is_pdf(name: str) -> bool:
    # macOS leaves a "._" file beside each file on foreign disks and in archives.
    return name.lower().endswith(".pdf") and not name.startswith("._")
