"""Files that qpdf refuses, but whose pages viewers show."""

import re

import pytest
from pikepdf import Dictionary, Name

import detofu
from tests.builders import Builder
from tests.texts import ENGLISH, as_read


def test_a_page_tree_may_hold_a_loop():
    builder, _ = Builder.of("serif", ENGLISH)
    builder.pdf.Root.Pages.Resources = builder.resources
    del builder.pdf.pages[0].obj.Resources
    builder.pdf.Root.Pages.Loop = builder.pdf.Root.Pages
    data, loops = re.subn(rb"\] /Loop (\d+ 0 R)", rb"      \1 ]", builder.bytes())
    assert loops == 1
    document = detofu.open(data)
    assert document.pages[0].text == f"{ENGLISH}\n"
    assert detofu.extract_text(document.to_bytes()) == as_read(ENGLISH)


def test_pages_are_read_though_the_attachments_are_locked():
    builder, _ = Builder.of("serif", ENGLISH)
    locked = Dictionary(Filter=Name.Standard, V=4, R=4, Length=128, P=-4, O=b"o" * 32, U=b"u" * 32)
    locked.CF = Dictionary(StdCF=Dictionary(CFM=Name.AESV2, AuthEvent=Name.EFOpen))
    locked.StmF, locked.StrF, locked.EFF = Name.Identity, Name.Identity, Name.StdCF
    builder.pdf.trailer.Pending = builder.pdf.make_indirect(locked)
    data = builder.bytes().replace(b"/Pending", b"/Encrypt")
    document = detofu.open(data)
    assert document.pages[0].text == f"{ENGLISH}\n"
    with pytest.raises(detofu.DetofuError, match="attachments are locked"):
        document.to_bytes()
    with pytest.raises(detofu.PasswordError):
        detofu.open(data.replace(b"/StmF /Identity", b"/StmF /StdCF   "))
