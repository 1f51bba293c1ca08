import shutil
import tempfile
from pathlib import Path

import pytest

import detofu
import detofu.ray
from tests.builders import broken
from tests.texts import ENGLISH, as_read


@pytest.fixture
def ray(monkeypatch, write):
    """A real instance of its own, on the loopback address."""
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # on Linux too: keeps to loopback
    # Without a cluster's description, Ray asks the clouds' metadata servers where it is.
    monkeypatch.setenv(
        "HOME", str(write("home/ray_bootstrap_config.yaml", "max_workers: 0").parent)
    )
    ray = pytest.importorskip("ray")
    folder = tempfile.mkdtemp()  # pytest's own is too long for a socket's name
    ray.init(
        address="local",
        num_cpus=2,
        include_dashboard=False,
        object_store_memory=100 << 20,
        _node_ip_address="127.0.0.1",
        _temp_dir=folder,
    )
    yield ray
    ray.shutdown()
    shutil.rmtree(folder, ignore_errors=True)


def test_a_pile_becomes_parquet_with_errors_as_rows(ray, write, tmp_path):
    from pyarrow import parquet

    write("in/good.pdf", broken("serif", ENGLISH))
    write("in/bad.pdf", "not a PDF")
    files = ray.data.read_binary_files(str(tmp_path / "in"), include_paths=True)
    detofu.ray.read(files, repair=True).write_parquet(str(tmp_path / "out"))
    rows = {Path(row["path"]).stem: row for row in parquet.read_table(tmp_path / "out").to_pylist()}
    assert (rows["good"]["text"], rows["good"]["error"]) == (as_read(ENGLISH), None)
    assert detofu.open(rows["good"]["pdf"]).fonts[0].status == "healthy"
    assert (rows["bad"]["error"], rows["bad"]["exit_code"]) == ("this is not a PDF", 3)
