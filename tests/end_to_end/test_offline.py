import os
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest

import detofu
from detofu._classify import runtime

LIBRARY = "import detofu, sys; print(detofu.extract_text(sys.argv[1]))"


@pytest.mark.parametrize("way", [["-m", "detofu", "text"], ["-c", LIBRARY]], ids=["command", "API"])
def test_a_run_leaves_an_empty_home_empty(way, ledger, tmp_path):
    """The environment is bare, since ONNX Runtime holds back where it sees signs of a test."""
    kept = {name: os.environ[name] for name in ("PYTHONPATH", "SYSTEMROOT") if name in os.environ}
    homes = dict.fromkeys(["HOME", "USERPROFILE", "LOCALAPPDATA", "TMPDIR", "TEMP"], str(tmp_path))
    text = subprocess.check_output([sys.executable, "-Xutf8", *way, ledger], env=kept | homes)
    assert (b"52,160" in text, list(tmp_path.iterdir())) == (True, [])


def test_a_runtime_that_the_caller_loaded_is_silenced_before_it_sees_a_model(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", loaded := Mock())
    runtime.session(b"")
    calls = [name for name, *_ in loaded.mock_calls]
    assert calls.index("disable_telemetry_events") < calls.index("InferenceSession")


def test_the_runtime_has_one_door():
    sources = Path(detofu.__file__).parent.rglob("*.py")
    assert [p.name for p in sources if "onnxruntime" in p.read_text("utf-8")] == ["runtime.py"]
