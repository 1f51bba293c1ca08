"""The command lines of detofu and its peers, and a way to time one on a fixed number of cores."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

_TESSERACT = {"ja": "jpn", "zh": "chi_sim+chi_tra", "ko": "kor", "ru": "rus", "el": "ell"}
_PDFIUM = """import sys, pypdfium2
for file in sys.argv[1:]:
    for page in pypdfium2.PdfDocument(file):
        sys.stdout.buffer.write(page.get_textpage().get_text_range().encode(errors="replace"))"""
_LITEPARSE = """import sys, liteparse
parser = liteparse.LiteParse(output_format="markdown", ocr_enabled=False, quiet=True)
for file in sys.argv[1:]:
    print(parser.parse(file).text)"""
_RAPID_OCR = """import sys, pypdfium2, rapidocr
engine = rapidocr.RapidOCR(params={"EngineConfig.onnxruntime.intra_op_num_threads": 1})
for page in pypdfium2.PdfDocument(sys.argv[1]):
    print(*engine(page.render(scale=200 / 72).to_numpy()).txts or (), sep="\\n")"""
_PAGE_OCR = (
    'for page in $3; do pdftoppm -r 300 -gray -f $page -l $page "$1" | tesseract - - -l $2; done'
)


@dataclass(frozen=True)
class Run:
    output: str
    seconds: float
    peak_mb: float  # of its largest process
    processor_seconds: float


def is_installed(program: str) -> bool:
    """Is the program there? If not, tell the user that its figures are left out."""
    if not (path := shutil.which(program)):
        print(f"\n`{program}` is not installed, so the figures that need it are left out.")
    return bool(path)


def has_tesseract(pack: str) -> bool:
    """Is Tesseract there with a language pack? If not, tell the user."""
    if not (is_installed("tesseract") and is_installed("pdftoppm")):
        return False
    packs = subprocess.check_output(["tesseract", "--list-langs"], text=True).split()
    if pack not in packs:
        print(f"\nTesseract lacks its `{pack}` pack, so the figures that need it are left out.")
    return pack in packs


def run(command: Sequence[object], cores: int = 1) -> Run:
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    started = time.perf_counter()
    process = subprocess.Popen(
        ["time", "-f", "\n%M %U %S", *map(str, command)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=os.environ | {"OMP_THREAD_LIMIT": "1", "PYTHONUTF8": "1"},
        preexec_fn=lambda: os.sched_setaffinity(0, allowed),
    )
    output, messages = process.communicate()
    seconds = time.perf_counter() - started
    if process.returncode:
        raise RuntimeError(f"{command[0]} failed: {messages.decode(errors='replace')[-500:]}")
    peak_kb, user, system = map(float, messages.split()[-3:])
    return Run(output.decode(errors="replace"), seconds, peak_kb / 1024, user + system)


def detofu(*arguments: object) -> list[object]:
    return [sys.executable, "-m", "detofu", "text", *arguments]


def pdfium(*files: Path) -> list[object]:
    return [sys.executable, "-c", _PDFIUM, *files]


def liteparse(*files: Path) -> list[object]:
    return [sys.executable, "-c", _LITEPARSE, *files]


def pdftotext(file: Path) -> list[object]:
    return ["pdftotext", file, "-"]


def tesseract(file: Path, language: str, pages: Sequence[int]) -> list[object]:
    """Tesseract is told the file's language, which no other tool is."""
    return ocr(file, _TESSERACT.get(language.partition("-")[0], "eng"), pages)


def ocr(file: Path, pack: str, pages: Sequence[int]) -> list[object]:
    return ["sh", "-ec", _PAGE_OCR, "sh", file, pack, " ".join(map(str, pages))]


def rapid_ocr(file: Path) -> list[object]:
    return [sys.executable, "-c", _RAPID_OCR, file]
