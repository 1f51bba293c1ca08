import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")

EXAMPLES = Path(__file__).parent.parent / "examples"


@pytest.fixture
def ledger():
    return EXAMPLES / "ledger.pdf"


@pytest.fixture
def ledger_text():
    return (EXAMPLES / "ledger.txt").read_text("utf-8")


@pytest.fixture
def write(tmp_path):
    def write(name, data):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return path

    return write


@pytest.fixture
def command(tmp_path):
    """Runs detofu in the test's folder. No run may end in a traceback."""

    def run(*arguments, stdin=b"", env=None):
        done = subprocess.run(
            [sys.executable, "-m", "detofu", *map(str, arguments)],
            input=stdin,
            capture_output=True,
            cwd=tmp_path,
            env=os.environ | (env or {}),
            timeout=300,
        )
        done.out, done.err = done.stdout.decode(errors="replace"), done.stderr.decode()
        assert "Traceback" not in done.err
        return done

    return run
