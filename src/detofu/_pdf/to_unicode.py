"""Write a ToUnicode map (ISO 32000-1, 9.10.3)."""

import re
from collections.abc import Iterator, Mapping
from types import MappingProxyType
from typing import Any

_BLOCK = 100  # the most entries that one block may hold
_SHORTEST_RANGE = 100  # pypdf refuses a map that spells out all 65,536 codes
_NONE: Mapping[bytes, Any] = MappingProxyType({})

# A map has no portable way to say "no text": given an empty entry, PDFium, MuPDF and pdf.js guess
# a letter. So such a code gets two entries for the invisible soft hyphen. PDFium and MuPDF use the
# first, in UTF-16. pdfminer reads the second, of one byte, as no text. pdf.js drops both.
_NOTHING = (b"\x00\xad", b"\xad")
_OWN_TEXT = re.compile(rb"^%OwnText <((?:[0-9A-F]{2})+)> <((?:[0-9A-F]{4})+)>$", re.M)

_HEAD = """/CIDInit /ProcSet findresource begin
12 dict begin
begincmap
/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def
/CMapName /Adobe-Identity-UCS def
/CMapType 2 def"""
_TAIL = """endcmap
CMapName currentdict /CMap defineresource pop
end
end"""


def cmap(
    texts: Mapping[bytes, str],
    for_others: Mapping[bytes, str] = _NONE,
    cids: Mapping[bytes, int] = _NONE,
) -> bytes:
    """A map that gives each code its text.

    Args:
        for_others: entries that other readers get instead. An empty one stands for no text. The
            codes' own texts then go into comments, which `own_texts` reads.
        cids: for each of these codes, its CID gets the same entry.
    """
    written = {**texts, **for_others}
    textless = {code for code, text in for_others.items() if not text}
    entries: list[str] = []
    ranges = []
    for run in _runs({code: text for code, text in written.items() if code not in textless}):
        if len(run) < _SHORTEST_RANGE:
            entries += (_entry(code, text) for code, text in run)
        else:
            ranges.append(_entry(run[0][0], run[-1][0], run[0][1]))
    entries += (_entry(code, nothing) for code in sorted(textless) for nothing in _NOTHING)
    by_cid = [
        _entry(cid.to_bytes(2), _utf16(written[c])) for c, cid in cids.items() if c in written
    ]
    lines = [
        _HEAD,
        *_blocks("codespacerange", _codespace(texts)),
        *_blocks("bfchar", entries),
        *_blocks("bfrange", ranges),
        *_blocks("bfchar", by_cid),
        _TAIL,
        *(f"%OwnText {_entry(code, _utf16(texts[code]))}" for code in for_others),
        "",
    ]
    return "\n".join(lines).encode()


def own_texts(cmap: bytes) -> dict[bytes, str]:
    """Read the true texts that `cmap` put in comments, for the codes in its `for_others`."""
    pairs = (map(bytes.fromhex, map(bytes.decode, pair)) for pair in _OWN_TEXT.findall(cmap))
    return {code: text.decode("utf-16-be", "replace") for code, text in pairs}


def _utf16(text: str) -> bytes:
    return text.encode("utf-16-be", "replace")


def _runs(texts: dict[bytes, str]) -> Iterator[list[tuple[bytes, bytes]]]:
    """Group (code, UTF-16 text) pairs into runs in which both rise by one, as in a bfrange."""
    run: list[tuple[bytes, bytes]] = []
    for code, text in sorted(texts.items()):
        pair = code, _utf16(text)
        if run and not all(map(_follows, run[-1], pair)):
            yield run
            run = []
        run.append(pair)
    yield run


def _follows(one: bytes, other: bytes) -> bool:
    return bool(one and other) and one[:-1] == other[:-1] and one[-1] + 1 == other[-1]


def _entry(*strings: bytes) -> str:
    return " ".join(f"<{string.hex().upper()}>" for string in strings)


def _codespace(texts: Mapping[bytes, str]) -> list[str]:
    """The code space ranges. If codes differ in length, their first bytes tell them apart."""
    lengths = {len(code) for code in texts}
    if len(lengths) == 1:
        return [f"<{'00' * length}> <{'FF' * length}>" for length in lengths]
    starts = sorted({(code[0], len(code) - 1) for code in texts})
    return [f"<{first:02X}{'00' * rest}> <{first:02X}{'FF' * rest}>" for first, rest in starts]


def _blocks(kind: str, entries: list[str]) -> Iterator[str]:
    for at in range(0, len(entries), _BLOCK):
        block = entries[at : at + _BLOCK]
        yield "\n".join([f"{len(block)} begin{kind}", *block, f"end{kind}"])
