"""Check that OCR can run, or say in one line what to install."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.util import find_spec

from detofu.errors import UsageError

DEFAULT_PACK, ORIENTATION_PACK = "eng", "osd"
_NOT_LANGUAGES = {ORIENTATION_PACK, "equ"}
# Tesseract names its packs by ISO 639-2/T codes, where BCP 47 has two letters.
_PACKS = dict(
    pair.split(":")
    for pair in """
    af:afr am:amh ar:ara as:asm az:aze be:bel bg:bul bn:ben bo:bod br:bre bs:bos ca:cat co:cos
    cs:ces cy:cym da:dan de:deu dv:div dz:dzo el:ell en:eng eo:epo es:spa et:est eu:eus fa:fas
    fi:fin fo:fao fr:fra fy:fry ga:gle gd:gla gl:glg gu:guj he:heb hi:hin hr:hrv ht:hat hu:hun
    hy:hye id:ind is:isl it:ita iu:iku ja:jpn jv:jav ka:kat kk:kaz km:khm kn:kan ko:kor ku:kmr
    ky:kir la:lat lb:ltz lo:lao lt:lit lv:lav mi:mri mk:mkd ml:mal mn:mon mr:mar ms:msa mt:mlt
    my:mya nb:nor ne:nep nl:nld nn:nor no:nor oc:oci or:ori pa:pan pl:pol ps:pus pt:por qu:que
    ro:ron ru:rus sa:san sd:snd sh:hrv si:sin sk:slk sl:slv sq:sqi sr:srp su:sun sv:swe sw:swa
    ta:tam te:tel tg:tgk th:tha ti:tir tl:fil to:ton tr:tur tt:tat ug:uig uk:ukr ur:urd uz:uzb
    vi:vie yi:yid yo:yor zh:chi_sim zh-hant:chi_tra zh-tw:chi_tra zh-hk:chi_tra zh-mo:chi_tra
    az-cyrl:aze_cyrl sr-latn:srp_latn uz-cyrl:uzb_cyrl
    """.split()
)


class OcrError(Exception):
    """OCR could not run on one file. The caller adds the file's name to the message."""


def pack_of(tag: str) -> str | None:
    """The pack for a BCP 47 tag. A pack's own name, such as deu or chi_sim, stands for itself."""
    subtags = tag.strip().lower().replace("_", "-").split("-")
    if (name := "_".join(subtags)) in {*_PACKS.values(), *installed_packs()} - _NOT_LANGUAGES:
        return name
    return _PACKS.get("-".join(subtags[:2])) or _PACKS.get(subtags[0])


def checked_packs(tags: Iterable[str]) -> tuple[str, ...]:
    """The packs for the user's languages. Raises a `UsageError` if OCR cannot run with them."""
    if find_spec("ocrmypdf") is None:
        raise UsageError("OCR needs OCRmyPDF: pip install 'detofu[ocr]'")
    packs = []
    for tag in tags:
        if (pack := pack_of(tag)) is None:
            raise UsageError(f"Tesseract has no language pack for {tag!r}")
        packs.append(pack)
    if lack := missing_packs(packs or [DEFAULT_PACK]):
        raise UsageError(lack)
    return tuple(dict.fromkeys(packs))


def missing_packs(packs: Sequence[str]) -> str | None:
    """A message that says which of the packs are missing, and how to install them."""
    if not (missing := [pack for pack in packs if pack not in installed_packs()]):
        return None
    installed_packs.cache_clear()  # a program may try again once they are installed
    return f"OCR needs the language pack {' and '.join(missing)}: {_how_to_install(missing)}"


@cache
def installed_packs() -> frozenset[str]:
    # On Windows the installer leaves PATH as it is, and OCRmyPDF looks in its folder too.
    usual_folder = os.path.expandvars(r"%ProgramFiles%\Tesseract-OCR")
    program = shutil.which("tesseract") or shutil.which("tesseract", path=usual_folder)
    if program is None:
        raise UsageError(f"OCR needs the program Tesseract: {_how_to_install([])}")
    try:
        listing = subprocess.run(
            [program, "--list-langs"], stdin=subprocess.DEVNULL, capture_output=True, check=True
        )
    except (OSError, subprocess.CalledProcessError) as error:
        message = f"{program} does not run; install it again: {_how_to_install([])}"
        raise UsageError(message) from error
    return frozenset(listing.stdout.decode(errors="replace").splitlines()[1:])


def _how_to_install(packs: Sequence[str]) -> str:
    """The command that installs the packs, or the program if none is given."""
    if sys.platform == "darwin":
        return f"brew install {'tesseract-lang' if packs else 'tesseract'}"
    if sys.platform == "win32":
        return f"winget install {'--interactive --force ' if packs else ''}UB-Mannheim.TesseractOCR"
    if shutil.which("dnf"):
        names = [f"tesseract-langpack-{pack}" for pack in packs]
        return f"sudo dnf install {' '.join(names) or 'tesseract'}"
    names = [f"tesseract-ocr-{pack.replace('_', '-')}" for pack in packs]
    return f"sudo apt install {' '.join(names) or 'tesseract-ocr'}"
