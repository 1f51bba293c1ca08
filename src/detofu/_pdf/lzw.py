"""Measure LZW data without inflating it, since qpdf has no limit for it (ISO 32000-1, 7.4.4.2)."""

_CLEAR, _END = 256, 257
_FIRST_WIDTH, _LAST_WIDTH = 9, 12  # of a code, in bits
_TABLE_SIZE = 1 << _LAST_WIDTH


def inflates_past(data: bytes, most: int, early_change: int = 1) -> bool:
    if len(data) * _TABLE_SIZE <= most:  # no code stands for more bytes than the table has rows
        return False
    lengths = [1] * (_END + 1)  # of what each code stands for
    total = previous = held = bits = 0
    width = _FIRST_WIDTH
    for byte in data:
        held, bits = held << 8 | byte, bits + 8
        if bits < width:
            continue
        bits -= width
        code, held = divmod(held, 1 << bits)
        if code == _CLEAR:
            del lengths[_END + 1 :]
            previous, width = 0, _FIRST_WIDTH
            continue
        if previous and len(lengths) < _TABLE_SIZE:
            lengths.append(previous + 1)
        if code == _END or code >= len(lengths):
            return False
        previous = lengths[code]
        total += previous
        if total > most:
            return True
        width = min((len(lengths) + early_change).bit_length(), _LAST_WIDTH)
    return False
