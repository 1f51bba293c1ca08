import pytest
from pikepdf import Array, Dictionary, Name, String

import detofu
from detofu import FindingKind
from tests.builders import Builder

DYNAMIC = b"<config><acrobat7><dynamicRender>required</dynamicRender></acrobat7></config>"


def cover():
    builder, font = Builder.of("serif", "Please wait")
    font.map(builder.pdf)
    return builder


def test_a_portfolio_is_an_error_that_names_its_files(write, command):
    builder = cover()
    builder.pdf.attachments["minutes.pdf"] = b"%PDF-"
    assert detofu.open(builder.bytes()).findings == []  # a mere attachment

    builder.pdf.Root.Collection = Dictionary()
    (finding,) = detofu.open(builder.bytes()).findings
    assert (finding.kind, finding.severity) == (FindingKind.PORTFOLIO, "error")
    path = write("folder.pdf", builder.bytes())
    assert "1 attached file (minutes.pdf)" in command("text", path).err
    assert command("check", path).returncode == 6


@pytest.mark.parametrize(
    ("needs_rendering", "config", "fields", "is_dynamic"),
    [
        (True, b"", 1, True),
        (False, DYNAMIC, 0, True),
        (False, DYNAMIC, 1, False),
        (False, b"<dynamicRender>forbidden</dynamicRender>", 0, False),
    ],
)
def test_only_a_dynamic_xfa_form_is_an_error(needs_rendering, config, fields, is_dynamic):
    builder = cover()
    packets = Array([String("config"), builder.pdf.make_stream(config)])
    builder.pdf.Root.AcroForm = Dictionary(Fields=[Dictionary(FT=Name.Tx)] * fields, XFA=packets)
    builder.pdf.Root.NeedsRendering = needs_rendering
    kinds = [finding.kind for finding in detofu.open(builder.bytes()).findings]
    assert kinds == [FindingKind.DYNAMIC_XFA] * is_dynamic
