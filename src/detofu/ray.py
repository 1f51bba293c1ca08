"""A Ray Data stage. Install it with the `ray` extra."""

from typing import TYPE_CHECKING, Any

from detofu import api
from detofu.errors import DetofuError, ExitCode

if TYPE_CHECKING:
    from ray.data import Dataset

__all__ = ["read"]


def read(files: "Dataset", *, repair: bool = False, **options: Any) -> "Dataset":
    """Turn the rows of `ray.data.read_binary_files` into rows of text. It takes `open`'s options.

    Each row keeps its other columns, loses `bytes`, and gains `text`, `pages`, `confidence`,
    `warnings`, `error` and `exit_code`; with `repair`, also `pdf`. A file that fails is a row too.
    """

    def read_pdfs(batch: Any) -> Any:
        return _read_batch(batch, repair, options)

    return files.map_batches(read_pdfs, batch_format="pyarrow", batch_size=8)


def _read_batch(batch: Any, repair: bool, options: dict[str, Any]) -> Any:
    """Column types are explicit, because Arrow cannot infer them from a batch of failures."""
    import pyarrow as pa

    types = {
        "text": pa.large_string(),
        "pages": pa.int64(),
        "confidence": pa.float64(),
        "warnings": pa.list_(pa.string()),
        "error": pa.string(),
        "exit_code": pa.int64(),
    } | ({"pdf": pa.large_binary()} if repair else {})
    rows = [_row(data, repair, options) for data in batch["bytes"].to_pylist()]
    batch = batch.drop_columns("bytes")
    for name, kind in types.items():
        batch = batch.append_column(name, pa.array([row.get(name) for row in rows], kind))
    return batch


def _row(data: bytes, repair: bool, options: dict[str, Any]) -> dict[str, Any]:
    try:
        document = api.open(data, **options)
        return {
            "text": "".join(f"{page.text}\f" for page in document.pages),
            "pages": len(document.pages),
            "confidence": min((page.confidence for page in document.pages), default=1.0),
            "warnings": document.warnings,
            "exit_code": ExitCode.DONE,
            "pdf": document.to_bytes() if repair else None,
        }
    except DetofuError as error:
        return {"error": str(error).removeprefix("<bytes>: "), "exit_code": error.exit_code}
    except TypeError:
        raise  # a wrong option should stop the job, not fail each file
    except Exception as error:  # noqa: BLE001
        return {"error": f"unexpected failure: {error!r}", "exit_code": ExitCode.UNEXPECTED}
