"""Open a PDF (ISO 32000-1, 7.5), or say in one line why it cannot be opened."""

import re

import pikepdf
from pikepdf import Array, Dictionary, Name, Stream

from detofu._io.messages import printable
from detofu._io.source import Original
from detofu._pdf import objects
from detofu._pdf.passwords import other_security_handler, unlocked
from detofu._pdf.streams import bounded_streams, decoded, decoded_bytes
from detofu.errors import InputError, PasswordError
from detofu.settings import Limits

_OBJECT_START = re.compile(rb"\d+\s+\d+\s+obj\b")
_SIZE = re.compile(rb"/Size\s+(\d{1,10})")
_BYTES_PER_OBJECT = 3
_MOST_OBJECTS = 8_388_607  # ISO 32000-1, annex C
_PUBLIC_KEY_HANDLERS = ("Adobe.PubSec", "Adobe.PPKLite", "Entrust.PPKEF")


_INHERITED = (Name.Resources, Name.MediaBox, Name.CropBox, Name.Rotate)


_TYPE = re.compile(rb"/(?:ObjStm|XRef)\b")
_DATA_START = re.compile(rb">>\s*stream\r?\n")
_FILTER = re.compile(rb"/(?:Flate|LZW|RunLength|ASCII85|ASCIIHex)Decode")
_LONGEST_DICTIONARY = 1024  # bytes searched on either side of a stream's /Type
_IN_A_STREAM = 2  # the cross-reference entry type of a compressed object


def open_pdf(
    original: Original, password: str | None, limits: Limits, as_given: bool = False
) -> pikepdf.Pdf:
    """With `as_given`, inherited page attributes are not copied down to the pages."""
    with bounded_streams(limits):
        _check_unopened_streams(original.data)
        pdf = _opened(original, password, as_given)
        _check_object_streams(pdf)
    return pdf


def _opened(original: Original, password: str | None, as_given: bool) -> pikepdf.Pdf:
    name, data = original.name, original.data
    if not data:
        raise InputError(f"{name}: the file is empty")
    padded = _padded(data)
    try:
        pdf = (
            unlocked(padded, password, inherit_page_attributes=False)
            if as_given
            else _with_pages(padded, password)
        )
    except pikepdf.PasswordError as error:
        why = "the password is wrong" if password else "it is locked; give its password"
        raise PasswordError(f"{name}: {why}") from error
    except (pikepdf.PikepdfError, ValueError, RuntimeError) as error:
        raise InputError(f"{name}: {_fault(data, error)}") from error
    # qpdf opens what is left of a truncated file, and the user would not notice the loss.
    if _is_truncated(data) and pdf.get_warnings():
        pdf.close()
        raise InputError(f"{name}: {_fault(data)}")
    return pdf


def _padded(data: bytes) -> bytes:
    """Pad a small file, since qpdf ignores objects whose number exceeds a third of its size.

    The spaces go before the last `startxref`, where they change no offset.
    """
    count = min(max(map(int, _SIZE.findall(data)), default=0), _MOST_OBJECTS + 1)
    lacking = _BYTES_PER_OBJECT * count - len(data)
    if lacking <= 0 or _is_truncated(data):
        return data
    body, keyword, tail = data.rpartition(b"startxref")
    return b"".join([body, b" " * lacking, b"\n", keyword, tail]) if keyword else data


def _with_pages(data: bytes, password: str | None) -> pikepdf.Pdf:
    """Open the PDF so that each page holds the attributes that it inherits."""
    try:
        return unlocked(data, password)
    except pikepdf.PasswordError:
        raise
    except pikepdf.PikepdfError:
        pdf = unlocked(data, password, inherit_page_attributes=False)
        _flatten_page_tree(pdf)
        if not len(pdf.pages):
            raise
        return pdf


def _is_truncated(data: bytes) -> bool:
    return bool(_OBJECT_START.search(data, max(data.rfind(b"startxref"), 0)))


def _fault(data: bytes, error: Exception | None = None) -> str:
    if b"%PDF-" not in data[:1024]:
        return "this is not a PDF"
    if _is_truncated(data) or b"%%EOF" not in data:
        return "the PDF is truncated; copy or download it again"
    if handler := other_security_handler(data):
        means = "a certificate" if handler in _PUBLIC_KEY_HANDLERS else "rights management"
        return printable(
            f"it is protected by {means} (security handler {handler}), and not by a password; "
            "get an unprotected copy"
        )
    return f"the PDF is damaged ({str(error).rpartition(': ')[2]})"


def _flatten_page_tree(pdf: pikepdf.Pdf) -> None:
    """Make each page a child of the root, once, with its inherited attributes (7.7.3).

    This repairs a page tree that qpdf refuses, but in which viewers find the pages.
    """
    root, pages, seen = objects.child(pdf.Root, Name.Pages), [], set()
    waiting = [(root, root)]
    while waiting:
        node, parent = waiting.pop()
        if not isinstance(node, Dictionary) or not node.is_indirect or node.objgen in seen:
            continue
        seen.add(node.objgen)
        for key in _INHERITED:
            if key in parent and key not in node:
                node[key] = parent[key]
        if Name.Kids in node:
            waiting += [(kid, node) for kid in reversed(objects.items(node.Kids) or [node.Kids])]
        elif node.get(Name.Type, Name.Page) == Name.Page:
            node.Parent = root
            pages.append(node)
    root.Kids, root.Count = Array(pages), len(pages)


def _check_unopened_streams(data: bytes) -> None:
    """Apply the size limit to object and cross-reference streams in the raw bytes (7.5.7-8).

    qpdf decodes these itself, and silently drops one that is too large, with all its objects.
    """
    end = 0
    for kind in _TYPE.finditer(data):
        at = kind.start()
        if at >= end and (start := _DATA_START.search(data, at, at + _LONGEST_DICTIONARY)):
            before = data[max(at - _LONGEST_DICTIONARY, 0) : at].rpartition(b"obj")[2]
            filters = _FILTER.findall(before + data[at : start.start()])
            end = found if (found := data.find(b"endstream", start.end())) >= 0 else len(data)
            decoded_bytes(data[start.end() : end], [Name(name.decode()) for name in filters])


def _check_object_streams(pdf: pikepdf.Pdf) -> None:
    """Apply the size limit to encrypted object streams too, once the file is open."""
    entries = pdf.get_xref_table().values()
    for number in {entry.obj_stream_number for entry in entries if entry.type == _IN_A_STREAM}:
        if number and isinstance(stream := pdf.get_object(number, 0), Stream):
            decoded(stream)
