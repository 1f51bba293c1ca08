"""Standard streams that are slow, short, closed or full, and an early Ctrl-C."""

import os
import subprocess
import sys

import pytest

from tests.builders import Builder, broken
from tests.texts import FIGURES

pytestmark = pytest.mark.skipif(os.name == "nt", reason="it needs POSIX pipes and signals")
DETOFU = [sys.executable, "-m", "detofu"]


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_pipe_that_takes_a_little_at_a_time_gets_everything(write, unbuffered):
    builder, content = Builder(), "% a comment\n" * 100_000
    builder.page(content)
    arguments = [*DETOFU, "inspect", write("a.pdf", builder.bytes()), "--page", "1", "--raw"]
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    environment = os.environ | {"PYTHONUNBUFFERED": unbuffered}
    with subprocess.Popen(arguments, stdout=writer, env=environment) as run:
        os.close(writer)
        with os.fdopen(reader, "rb") as pipe:
            received = pipe.read()
    assert (run.returncode, received) == (0, content.encode())


@pytest.mark.parametrize(
    ("line", "code"),
    [("text a.pdf", 0), ("check a.pdf", 6), ("text none.pdf", 3), ("text", 2), ("--help", 0)],
)
def test_the_exit_code_outlives_the_reader_of_both_streams(write, closed_pipe, line, code):
    folder = write("a.pdf", broken("serif", FIGURES)).parent
    done = subprocess.run(
        [*DETOFU, *line.split()], cwd=folder, stdout=closed_pipe, stderr=closed_pipe
    )
    assert done.returncode == code


def test_a_batch_goes_on_when_nobody_reads_its_messages(write, closed_pipe, tmp_path):
    write("in/a.pdf", "not a PDF")
    write("in/b.pdf", broken("serif", FIGURES))
    arguments = [*DETOFU, "text", "in", "--output-dir", "out"]
    assert subprocess.run(arguments, cwd=tmp_path, stderr=closed_pipe).returncode == 3
    assert (tmp_path / "out/b.txt").read_text("utf-8").startswith(FIGURES)


@pytest.mark.skipif(sys.platform != "linux", reason="it needs /dev/full")
@pytest.mark.parametrize(("redirection", "cause"), [(">/dev/full", "no space"), (">&-", "closed")])
def test_output_that_goes_nowhere_is_an_error(ledger, redirection, cause):
    shell = ["sh", "-c", f'"$@" {redirection}', "sh"]
    done = subprocess.run([*shell, *DETOFU, "text", ledger], stderr=subprocess.PIPE, text=True)
    assert (done.returncode, cause in done.stderr.splitlines()[-1]) == (5, True)


@pytest.mark.parametrize("module", ["detofu.settings", "click", "psutil"])
def test_ctrl_c_during_the_imports_is_quiet(ledger, module):
    program = f"""
import signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
class Interrupter:
    def find_spec(name, *_):
        if name == {module!r}:
            signal.raise_signal(signal.SIGINT)
sys.meta_path.insert(0, Interrupter)
from detofu.cli import main
main()
"""
    done = subprocess.run([sys.executable, "-c", program, "text", ledger], capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"")


@pytest.mark.parametrize(
    ("line", "start"),
    [
        ("text a.pdf -o /dev/stdout", FIGURES.encode()),
        ("text a.pdf -o /dev/fd/1 --skip-existing", FIGURES.encode()),
        ("text a.pdf -o a.txt --report /dev/stdout", b'{"version"'),
        ("repair a.pdf /dev/stdout", b"%PDF"),
    ],
)
def test_a_log_that_standard_output_appends_to_is_not_replaced(write, tmp_path, line, start):
    write("a.pdf", broken("serif", FIGURES))
    log = write("log", "before\n")
    with log.open("ab") as output:
        subprocess.run([*DETOFU, *line.split()], cwd=tmp_path, stdout=output, check=True)
    assert log.read_bytes().startswith(b"before\n" + start)
