import os
import shutil
import tempfile
from pathlib import Path

import pytest

import detofu
import detofu.ray
from detofu._ocr.installation import checked_packs
from tests.builders import Builder, broken, healthy
from tests.builders.scans import scanned
from tests.builders.tables import STOCK, Sheet
from tests.texts import ENGLISH, as_read

# No PDF is known to hang or to crash a worker, so each worker gets a reader that does, on demand.
SITECUSTOMIZE = """
import os, sys, time
if "--multiprocessing-fork" in sys.orig_argv:
    from detofu import api
    def open_or_fail(source, real=api.open, **options):
        if source.getvalue() == b"hang":
            time.sleep(600)
        if source.getvalue() == b"crash":
            os._exit(70)
        return real(source, **options)
    api.open = open_or_fail
"""


@pytest.fixture(scope="module")
def ray(tmp_path_factory):
    """One real instance for all these tests, on the loopback address."""
    with pytest.MonkeyPatch.context() as monkeypatch:
        yield from local_ray(monkeypatch, tmp_path_factory.mktemp("home"))


def local_ray(monkeypatch, home):
    (home / "sitecustomize.py").write_text(SITECUSTOMIZE)
    monkeypatch.setenv("PYTHONPATH", str(home), prepend=os.pathsep)
    monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
    monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # on Linux too: keeps to loopback
    # Without a cluster's description, Ray asks the clouds' metadata servers where it is.
    (home / "ray_bootstrap_config.yaml").write_text("max_workers: 0")
    monkeypatch.setenv("HOME", str(home))
    ray = pytest.importorskip("ray")
    folder = tempfile.mkdtemp()  # pytest's own is too long for a socket's name
    ray.init(
        address="local",
        num_cpus=1,
        include_dashboard=False,
        object_store_memory=100 << 20,
        _node_ip_address="127.0.0.1",
        _temp_dir=folder,
    )
    yield ray
    ray.shutdown()
    shutil.rmtree(folder, ignore_errors=True)


def read(ray, files, **options):
    """The rows of files that are all in one batch, by name."""
    import pyarrow

    table = pyarrow.table({"name": list(files), "bytes": list(files.values())})
    rows = detofu.ray.read(ray.data.from_arrow(table), **options).take_all()
    return {row["name"]: row for row in rows}


def test_a_pile_becomes_parquet_with_errors_as_rows(ray, write, tmp_path):
    from pyarrow import parquet

    write("in/good.pdf", broken("serif", ENGLISH))
    write("in/bad.pdf", "not a PDF")
    false = write("in/false.pdf", healthy("serif", ENGLISH, but={"e": "x"}))
    table = write("in/table.pdf", Sheet().table(STOCK).grid().bytes())
    write("in/sound.pdf", healthy("serif", ENGLISH))
    files = ray.data.read_binary_files(str(tmp_path / "in"), include_paths=True)
    stage = detofu.ray.read(files, markdown=True, sections=True, tables=True, repair=True)
    stage.write_parquet(str(tmp_path / "out"))
    rows = {Path(row["path"]).stem: row for row in parquet.read_table(tmp_path / "out").to_pylist()}
    assert (rows["good"]["text"], rows["good"]["error"]) == (as_read(ENGLISH), None)
    assert detofu.open(rows["good"]["pdf"]).fonts[0].status == "healthy"
    assert (rows["bad"]["error"], rows["bad"]["exit_code"]) == ("this is not a PDF", 3)
    assert [rows[name]["broken"] for name in ("good", "sound", "bad")] == [True, False, None]
    [finding], [wanted] = rows["false"]["findings"], detofu.open(false).findings
    assert (finding["kind"], finding["pages"], finding["count"]) == (wanted.kind, [1], wanted.count)
    assert [found["rows"] for found in rows["table"]["tables"]] == [STOCK]
    [section] = rows["table"]["sections"]
    assert rows["table"]["markdown"] == detofu.extract_text(table, markdown=True)
    assert (section["markdown"].strip(), section["pages"]) == (
        rows["table"]["markdown"].strip(),
        [1],
    )


def test_a_file_that_hangs_crashes_or_swells_is_a_row_and_the_rest_go_on(ray):
    swelling = Builder()
    swelling.page("0 0 m " * 20_000_000)
    files = {"hang": b"hang", "crash": b"crash", "good": broken("serif", ENGLISH)}
    rows = read(ray, files, max_seconds=8)
    rows |= read(ray, {"swell": swelling.bytes(), "next": files["good"]}, max_memory_mb=450)
    assert {name: (row["error"], row["exit_code"]) for name, row in rows.items()} == {
        "hang": ("it takes more than 8 seconds; raise max_seconds", 3),
        "crash": ("reading it ended the worker process (status 70)", 3),
        "swell": ("it needs more than 450 MB of memory; raise max_memory_mb", 3),
        "good": (None, 0),
        "next": (None, 0),
    }
    assert rows["good"]["text"] == rows["next"]["text"] == as_read(ENGLISH)


def test_a_scan_is_read_by_ocr(ray):
    try:
        checked_packs(["en"])
    except detofu.UsageError as error:
        pytest.skip(str(error))
    line = "The harbour was closed for three days in March"
    row = read(ray, {"scan": scanned(healthy("serif", line))}, ocr=True, languages="en")["scan"]
    assert (row["text"].strip(), row["confidence"] < 1) == (line, True)


def test_a_wrong_option_stops_the_job_before_it_starts():
    with pytest.raises(TypeError, match="pasword"):
        detofu.ray.read(None, pasword="x")
