"""Write a ToUnicode map (ISO 32000-1, 9.10.3)."""

from collections.abc import Iterator

_BLOCK = 100  # the most entries that one block may hold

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
    entries = [
        f"<{code.hex()}> <{text.encode('utf-16-be', 'replace').hex()}>".upper()
        for code, text in sorted(texts.items())
    ]
    lines = [
        _HEAD,
        *_blocks("codespacerange", _codespace(texts)),
        *_blocks("bfchar", entries),
        _TAIL,
    ]
    return "\n".join(lines).encode()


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
