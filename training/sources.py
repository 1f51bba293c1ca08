"""Download and unpack the open fonts and data, without installing any of it."""

import re
import subprocess
import sys
import tarfile
import tempfile
import tomllib
import zipfile
from collections.abc import Container, Iterator
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Face:
    """One font file, with its entry in `fonts.toml`."""

    path: Path
    face: int = 0
    language: str = ""
    foreign: str = ""
    held_out: bool = False


def faces(work: Path, packages: Container[str] | None = None) -> Iterator[Face]:
    """The faces that `fonts.toml` lists, or only those of some of its packages."""
    listed = tomllib.loads(Path(__file__).with_name("fonts.toml").read_text("utf-8"))
    for registry, fetch in (("debian", debian), ("npm", npm)):
        for entry in listed[registry]:
            package = entry.pop("package")
            if packages is not None and package not in packages:
                continue
            folder, wanted = fetch(package, work), entry.pop("files", ".")
            del entry["licence"]
            files = sorted(path for path in folder.rglob("*.[ot]t[fc]") if not path.is_symlink())
            for path in {path.stem: path for path in files}.values():  # one format of each
                if re.search(wanted, path.name):
                    yield Face(path, **entry)


def unihan(work: Path) -> Path:
    return debian("unicode-data", work) / "usr/share/unicode/Unihan_OtherMappings.txt.bz2"


def debian(package: str, work: Path) -> Path:
    folder = work / "debian" / package
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=work) as scratch:
            subprocess.run(["apt-get", "download", package], cwd=scratch, check=True)
            [archive] = Path(scratch).glob("*.deb")
            subprocess.run(["dpkg", "-x", archive.name, "files"], cwd=scratch, check=True)
            Path(scratch, "files").rename(folder)
    return folder


def npm(package: str, work: Path) -> Path:
    folder = work / "npm" / package.rpartition("/")[2].partition("@")[0]
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=work) as scratch:
            subprocess.run(["npm", "pack", "--silent", package], cwd=scratch, check=True)
            [archive] = Path(scratch).glob("*.tgz")
            with tarfile.open(archive) as files:
                files.extractall(Path(scratch, "files"), filter="data")
            Path(scratch, "files").rename(folder)
    return folder


def pypi(requirement: str, work: Path) -> Path:
    folder = work / "pypi" / requirement.partition("=")[0]
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=work) as scratch:
            download = ["pip", "download", "--quiet", "--no-deps", "--only-binary=:all:"]
            subprocess.run([sys.executable, "-m", *download, requirement], cwd=scratch, check=True)
            [archive] = Path(scratch).glob("*.whl")
            with zipfile.ZipFile(archive) as files:
                files.extractall(Path(scratch, "files"))
            Path(scratch, "files").rename(folder)
    return folder
