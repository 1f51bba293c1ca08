"""Hold object streams and cross-reference streams to the limit (ISO 32000-1, 7.5.7 and 7.5.8).

qpdf decodes them by itself. One that passes its bound it drops in silence, with all its objects.
"""

import re

import pikepdf
from pikepdf import Name, Stream

from detofu._pdf.streams import decoded, decoded_bytes

_TYPE = re.compile(rb"/(?:ObjStm|XRef)\b")
_DATA_START = re.compile(rb">>\s*stream\r?\n")
_FILTER = re.compile(rb"/(?:Flate|LZW|RunLength|ASCII85|ASCIIHex)Decode")
_LONGEST_DICTIONARY = 1024  # bytes on either side of its type
_IN_A_STREAM = 2  # the type of a cross-reference entry


def check_in_bytes(data: bytes) -> None:
    """For those that qpdf needs in order to open the file. It cannot see into encrypted ones."""
    end = 0
    for kind in _TYPE.finditer(data):
        at = kind.start()
        if at >= end and (start := _DATA_START.search(data, at, at + _LONGEST_DICTIONARY)):
            before = data[max(at - _LONGEST_DICTIONARY, 0) : at].rpartition(b"obj")[2]
            filters = _FILTER.findall(before + data[at : start.start()])
            end = found if (found := data.find(b"endstream", start.end())) >= 0 else len(data)
            decoded_bytes(data[start.end() : end], [Name(name.decode()) for name in filters])


def check_in_table(pdf: pikepdf.Pdf) -> None:
    """For the rest, once the file is open."""
    entries = pdf.get_xref_table().values()
    for number in {entry.obj_stream_number for entry in entries if entry.type == _IN_A_STREAM}:
        if number and isinstance(stream := pdf.get_object(number, 0), Stream):
            decoded(stream)
