import pikepdf
import pytest

import detofu
from tests.builders import Builder
from tests.texts import as_read


def numbered(numbers, trailer=b""):
    """A page whose catalog, page tree, page and content have these object numbers."""
    catalog, tree, page, content = numbers
    shown = b"BT /F 12 Tf 40 50 Td (Low tide at noon) Tj ET"
    font = b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"
    bodies = [
        b"<</Type/Catalog/Pages %d 0 R>>" % tree,
        b"<</Type/Pages/Count 1/Kids[%d 0 R]>>" % page,
        b"<</Type/Page/Parent %d 0 R/MediaBox[0 0 200 99]/Contents %d 0 R" % (tree, content)
        + b"/Resources<</Font<</F%b>>>>>>" % font,
        b"<</Length %d>>\nstream\n%b\nendstream" % (len(shown), shown),
    ]
    data, table = b"%PDF-1.4\n", b"xref\n0 1\n0000000000 65535 f \n"
    for number, body in zip(numbers, bodies, strict=True):
        table += b"%d 1\n%010d 00000 n \n" % (number, len(data))
        data += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    table += b"trailer\n<</Size %d/Root %d 0 R%b>>\n" % (max(numbers) + 1, catalog, trailer)
    return data + table + b"startxref\n%d\n%%%%EOF\n" % len(data)


@pytest.mark.parametrize("numbers", [(7001, 7002, 7003, 7004), (1, 2, 3, 500_000)])
def test_object_numbers_may_be_high_for_the_size_of_the_file(numbers):
    document = detofu.open(numbered(numbers))
    assert (document.extract_text(), document.findings) == (as_read("Low tide at noon"), [])


@pytest.mark.parametrize(
    ("stored", "typed"),
    [("key7", "ｋey７"), ("IX", "I\u00adX"), ("a b", "a\u00a0b"), ("é", "e\u0301"), ("７", "７")],
)
def test_a_password_for_aes_256_is_prepared_by_saslprep(stored, typed, tmp_path):
    builder, _ = Builder.of("serif", "Illinois mills")
    locked = builder.bytes(encryption=pikepdf.Encryption(user=stored, owner="owner", R=6))
    detofu.repair(locked, tmp_path / "out.pdf", password=typed)
    assert detofu.extract_text(tmp_path / "out.pdf", password=typed) == as_read("Illinois mills")
    with pytest.raises(detofu.PasswordError):
        detofu.open(locked, password=typed + "x")


@pytest.mark.parametrize(
    ("handler", "means"), [("Adobe.PubSec", "a certificate"), ("FOPN_foweb", "rights management")]
)
def test_another_security_handler_is_named(handler, means):
    inline = numbered((1, 2, 3, 4), b"/Encrypt<</Filter/%b/V 4>>" % handler.encode())
    builder, _ = Builder.of("serif", "mills")
    locked = builder.bytes(encryption=pikepdf.Encryption(user="a", owner="b"))
    for data in (inline, locked.replace(b"/Standard", b"/" + handler.encode())):
        with pytest.raises(detofu.InputError, match=rf"protected by {means} .*{handler}\)"):
            detofu.open(data)
