"""Write a ToUnicode map (ISO 32000-1, 9.10.3)."""

from collections.abc import Iterator

_BLOCK = 100  # the most entries that one block may hold
_SHORTEST_RANGE = 100  # pypdf refuses a map that spells out all 65,536 codes

_HEAD = """/CIDInit /ProcSet findresource begin
12 dict begin
begincmap
/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def
/CMapName /Adobe-Identity-UCS def
/CMapType 2 def"""
_TAIL = """endcmap
CMapName currentdict /CMap defineresource pop
end
end
"""


def cmap(texts: dict[bytes, str]) -> bytes:
    entries: list[str] = []
    ranges = []
    for run in _runs(texts):
        if len(run) < _SHORTEST_RANGE:
            entries += (_entry(code, text) for code, text in run)
        else:
            ranges.append(_entry(run[0][0], run[-1][0], run[0][1]))
    lines = [
        _HEAD,
        *_blocks("codespacerange", _codespace(texts)),
        *_blocks("bfchar", entries),
        *_blocks("bfrange", ranges),
        _TAIL,
    ]
    return "\n".join(lines).encode()


def _runs(texts: dict[bytes, str]) -> Iterator[list[tuple[bytes, bytes]]]:
    """Codes and their texts in UTF-16. Along a run, only their last bytes change, by one each."""
    run: list[tuple[bytes, bytes]] = []
    for code, text in sorted(texts.items()):
        pair = code, text.encode("utf-16-be", "replace")
        if run and not all(map(_follows, run[-1], pair)):
            yield run
            run = []
        run.append(pair)
    yield run


def _follows(one: bytes, other: bytes) -> bool:
    return bool(one and other) and one[:-1] == other[:-1] and one[-1] + 1 == other[-1]


def _entry(*strings: bytes) -> str:
    return " ".join(f"<{string.hex().upper()}>" for string in strings)


def _codespace(texts: dict[bytes, str]) -> list[str]:
    """Where codes differ in length, the first byte tells which."""
    lengths = {len(code) for code in texts}
    if len(lengths) == 1:
        return [f"<{'00' * length}> <{'FF' * length}>" for length in lengths]
    starts = sorted({(code[0], len(code) - 1) for code in texts})
    return [f"<{first:02X}{'00' * rest}> <{first:02X}{'FF' * rest}>" for first, rest in starts]


def _blocks(kind: str, entries: list[str]) -> Iterator[str]:
    for at in range(0, len(entries), _BLOCK):
        block = entries[at : at + _BLOCK]
        yield "\n".join([f"{len(block)} begin{kind}", *block, f"end{kind}"])
