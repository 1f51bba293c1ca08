"""Open what the caller gave, or say in one line why it cannot be read."""

import io
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import pikepdf

from detofu._files import read_at_most
from detofu._limits import PastLimitError
from detofu._messages import cause
from detofu._passwords import unlocked
from detofu.errors import InputError, LimitError, PasswordError
from detofu.settings import MEGABYTE, Limits

Source = str | os.PathLike[str] | bytes | bytearray | memoryview | BinaryIO

_OBJECT_START = re.compile(rb"\d+\s+\d+\s+obj\b")


@dataclass(frozen=True)
class Original:
    """A source, read whole: the file is not held open, and cannot be harmed."""

    name: str
    data: bytes
    path: Path | None = None

    @classmethod
    def read(cls, source: Source, limits: Limits) -> "Original":
        original = cls._read(source, limits.file_mb * MEGABYTE)
        if len(original.data) > limits.file_mb * MEGABYTE:
            refusal = PastLimitError(f"it is larger than {limits.file_mb} MB", "file_mb")
            raise LimitError(f"{original.name}: {refusal}")
        return original

    @classmethod
    def _read(cls, source: Source, most: int) -> "Original":
        if isinstance(source, bytes | bytearray | memoryview):
            return cls("<bytes>", bytes(source))
        is_path = isinstance(source, str | os.PathLike)
        named = source if is_path else getattr(source, "name", None)
        path = Path(named) if isinstance(named, str | os.PathLike) else None
        name = str(path or "<stream>")
        if isinstance(source, io.TextIOBase):
            raise InputError(f"{name}: it is open as text; open it in binary mode")
        try:
            data = read_at_most(source, most + 1)
        except OSError as error:
            raise InputError(f"{name}: {cause(error)}") from error
        return cls(name, data, path and path.absolute())

    def open(self, password: str | None, as_given: bool = False) -> pikepdf.Pdf:
        if not self.data:
            raise InputError(f"{self.name}: the file is empty")
        try:
            pdf = unlocked(self.data, password, inherit_page_attributes=not as_given)
        except pikepdf.PasswordError as error:
            why = "the password is wrong" if password else "it is locked; give its password"
            raise PasswordError(f"{self.name}: {why}") from error
        except (pikepdf.PikepdfError, ValueError, RuntimeError) as error:
            raise InputError(f"{self.name}: {self._fault(error)}") from error
        # qpdf salvages what it can of half a file, and the loss would go unnoticed.
        if self._cut_short() and pdf.get_warnings():
            pdf.close()
            raise InputError(f"{self.name}: {self._fault()}")
        return pdf

    def _cut_short(self) -> bool:
        return bool(_OBJECT_START.search(self.data, max(self.data.rfind(b"startxref"), 0)))

    def _fault(self, error: Exception | None = None) -> str:
        if b"%PDF-" not in self.data[:1024]:
            return "this is not a PDF"
        if self._cut_short() or b"%%EOF" not in self.data:
            return "the PDF is truncated; copy or download it again"
        return f"the PDF is damaged ({str(error).rpartition(': ')[2]})"
