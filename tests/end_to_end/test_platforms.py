"""What differs on Windows and macOS, as far as Linux can show it. System calls are stand-ins."""

import errno
import os
import struct
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

import detofu
from detofu._cli import console, program, shell
from detofu._cli.batch import worker
from detofu._cli.batch.plan import OutputGuard
from detofu._cli.batch.tasks import Job, Task
from detofu._io import access
from detofu._io.files import write_in_place, write_whole
from tests.builders import broken
from tests.texts import FIGURES, as_read

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Linux plays the other systems")


@pytest.fixture
def windows(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.chdir(tmp_path)


def test_only_wildcards_in_inputs_are_expanded_on_windows(windows, write, monkeypatch):
    for name in ("a[1].pdf", "a[1] copy.pdf", "a1.pdf", "p1", "secret"):
        write(name, b"")
    arguments = ["a[1]*.pdf", "a[1].pdf", "~", "$HOME", "none*.pdf"]
    monkeypatch.setattr(sys, "argv", ["detofu", "check", *arguments, "--password", "[s]ec*"])
    monkeypatch.setattr("click.core.os", Mock(wraps=os, environ=os.environ))
    monkeypatch.setattr("click.core.os.name", "nt")
    monkeypatch.setattr("detofu._cli.commands.check.launch", launch := Mock())
    program.run()
    _, files, given = launch.call_args.args
    assert files == ["a[1] copy.pdf", "a[1].pdf", "a[1].pdf", "~", "$HOME", "none*.pdf"]
    assert given["password"] == "[s]ec*"


def test_a_closed_pipe_is_known_on_windows(windows, monkeypatch):
    monkeypatch.setattr(console, "write_all", Mock(side_effect=OSError(errno.EINVAL, "Invalid")))
    with pytest.raises(BrokenPipeError):
        console.write_result(b"text")
    assert not console.is_closed_pipe(OSError(errno.EINVAL, "Invalid", "a?.txt"))


@pytest.mark.parametrize(
    ("argument", "quoted"),
    [
        (r"C:\報告\a.pdf", r"C:\報告\a.pdf"),
        ("Tom's R&D.pdf", '"Tom\'s R&D.pdf"'),
        ("1-3,7", '"1-3,7"'),
        ("$(a).pdf", '"`$(a).pdf"'),
    ],
)
def test_the_next_command_is_quoted_for_windows(windows, argument, quoted):
    assert shell.command_line(["detofu", argument]) == f"detofu {quoted}"


@pytest.fixture
def descriptors(windows, monkeypatch):
    """The access control lists of a Windows disk, by inode. A new file has its folder's."""
    lists = {}

    def get(name, part, buffer, *_):
        buffer.value = lists.get(Path(name).stat().st_ino, b"inherited") if part == 4 else b"me"
        return 1

    def put(name, _, descriptor):
        lists[Path(name).stat().st_ino] = descriptor.rstrip(b"\0")
        return 1

    system = SimpleNamespace(GetFileSecurityW=get, SetFileSecurityW=put, lists=lists)
    monkeypatch.setattr(access, "_library", lambda _: system)
    return system


def test_in_place_keeps_the_access_list_on_windows_or_refuses(descriptors, write, tmp_path):
    file = write("a.pdf", b"old")
    descriptors.lists[file.stat().st_ino] = b"only me"
    write_in_place(file, b"new")
    assert (file.read_bytes(), descriptors.lists[file.stat().st_ino]) == (b"new", b"only me")

    descriptors.GetFileSecurityW = lambda name, *_: name == str(file)
    descriptors.SetFileSecurityW = lambda *_: 0
    with pytest.raises(detofu.OutputError, match="would lose its access control list"):
        write_in_place(file, b"newer")
    assert (file.read_bytes(), list(tmp_path.iterdir())) == (b"new", [file])


def test_in_place_keeps_the_access_list_on_macos_or_refuses(write, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(access, "_library", lambda _: SimpleNamespace(copyfile=copyfile))
    file, copyfile = write("a.pdf", b"old"), Mock(side_effect=[0, -1])
    write_in_place(file, b"new")
    assert copyfile.call_args.args[::3] == (bytes(file), 0b101)  # the list and the attributes
    with pytest.raises(detofu.OutputError, match="would lose its access control list"):
        write_in_place(file, b"newer")
    assert file.read_bytes() == b"new"


def test_a_replaced_file_does_not_gain_its_folders_access_list(write, tmp_path):
    file, anyone = write("a.pdf", b"old"), 2**32 - 1
    entries = [(1, 6, anyone), (2, 6, 1234), (4, 4, anyone), (16, 6, anyone), (32, 0, anyone)]
    acl = struct.pack("<I", 2) + b"".join(struct.pack("<HHI", *entry) for entry in entries)
    try:
        os.setxattr(tmp_path, "system.posix_acl_default", acl)
    except OSError:
        pytest.skip("this file system has no access control lists")
    write_whole(file, b"new")
    assert "system.posix_acl_access" not in os.listxattr(file)


def test_two_spellings_of_a_name_are_one_result_on_macos(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "platform", "darwin")
    guard = OutputGuard([])
    guard.claim(tmp_path / "Caf\u00e9.txt", "first")
    with pytest.raises(detofu.OutputError, match="is also that of first"):
        guard.claim(tmp_path / "cafe\u0301.txt", "second")


def test_windows_is_not_asked_to_wait_for_more_pipes_than_it_can(windows, monkeypatch):
    monkeypatch.setattr(worker, "Worker", lambda *_: Mock())
    monkeypatch.setattr(worker, "wait", wait := Mock())
    planned = [(Task("a", b""), None)] * 100
    assert len(list(worker.outcomes(Job(print, {}, {}), planned, worker.Supervision(100)))) == 100
    assert max(len(call.args[0]) for call in wait.call_args_list) == 61


def test_a_batch_runs_in_spawned_workers_as_it_does_off_linux(write, tmp_path):
    write("in/a.pdf", broken("serif", FIGURES))
    write("in/b.pdf", "not a PDF")
    code = "import detofu._io.cores as cores; cores.CAN_FORK = False; import detofu.__main__"
    line = [sys.executable, "-c", code, "text", "in", "--jobs", "2"]
    done = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (3, as_read(FIGURES))
