import io
import shutil
import subprocess

import pikepdf
import pypdf
import pytest
from pdfminer.high_level import extract_text as pdfminer_text
from pikepdf import Dictionary, Name, String

import detofu
from tests.builders import KINDS, Builder, broken, healthy, saved
from tests.repair.readers import flat, pdfium_text, pixels, repaired
from tests.texts import ENGLISH, FIGURES, JAPANESE, SUNDANESE


@pytest.mark.parametrize("kind", KINDS)
def test_a_repair_has_the_true_text_and_the_same_look_and_is_final(kind):
    before = broken("mincho", JAPANESE, kind)
    after = repaired(before)
    assert flat(pdfium_text(after)) == flat(JAPANESE)
    assert pixels(after) == pixels(before)
    assert repaired(after) == after


def pdftotext(data):
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext is not installed")
    return subprocess.check_output(["pdftotext", "-raw", "-", "-"], input=data).decode()


@pytest.mark.parametrize(
    "reader",
    [
        pdfium_text,
        pdftotext,
        lambda data: pypdf.PdfReader(io.BytesIO(data)).pages[0].extract_text(),
    ],
    ids=["pdfium", "pdftotext", "pypdf"],
)
def test_other_tools_read_the_repaired_ledger(ledger, ledger_text, reader):
    assert flat(reader(repaired(ledger))) == flat(ledger_text)


def test_pdfminer_finds_every_cell_of_the_repaired_ledger(ledger, ledger_text):
    assert sorted(pdfminer_text(io.BytesIO(repaired(ledger))).split()) == sorted(
        ledger_text.split()
    )


def test_a_healthy_file_comes_out_byte_for_byte():
    data = healthy("serif", ENGLISH)
    assert repaired(data) == data


def test_a_document_opened_at_one_page_is_repaired_whole():
    builder = Builder()
    font = builder.font("serif", ENGLISH + FIGURES)
    builder.page(builder.show(font, FIGURES))
    builder.page(builder.show(font, ENGLISH))
    assert flat(pdfium_text(repaired(builder.bytes(), pages=[2]))) == flat(FIGURES)


@pytest.mark.parametrize("revision", [3, 4, 6])
@pytest.mark.parametrize("password", ["user", "owner"])
def test_an_encrypted_file_keeps_its_passwords_and_permissions(revision, password):
    allowed, aes = pikepdf.Permissions(modify_other=False, print_highres=False), revision > 3
    encryption = pikepdf.Encryption(
        owner="owner", user="user", R=revision, allow=allowed, aes=aes, metadata=aes
    )
    after = repaired(
        Builder.of("serif", ENGLISH)[0].bytes(encryption=encryption), password=password
    )
    with pytest.raises(pikepdf.PasswordError):
        pikepdf.open(io.BytesIO(after))
    with pikepdf.open(io.BytesIO(after), password="owner") as pdf:
        assert (pdf.owner_password_matched, pdf.allow, pdf.encryption.R) == (
            True,
            allowed,
            revision,
        )
    assert flat(pdfium_text(after, "user")) == flat(ENGLISH)


def signed(builder):
    signature = Dictionary(Type=Name.Sig, ByteRange=[0, 10, 20, 30], Contents=String("0"))
    field = builder.pdf.make_indirect(Dictionary(FT=Name.Sig, T=String("seal"), V=signature))
    builder.pdf.Root.AcroForm = Dictionary(Fields=[field], SigFlags=3)
    return builder.bytes()


def test_a_signed_file_is_refused_only_if_it_needs_repair():
    builder, font = Builder.of("serif", ENGLISH)
    document = detofu.open(signed(builder))
    with pytest.raises(detofu.OutputError, match="it is signed"):
        document.to_bytes()
    assert flat(pdfium_text(document.to_bytes(invalidate_signatures=True))) == flat(ENGLISH)
    font.map(builder.pdf)
    sound = signed(builder)
    assert repaired(sound) == sound


def test_everything_else_in_an_archival_file_survives():
    builder, _ = Builder.of("serif", ENGLISH)
    pdf, page = builder.pdf, builder.pdf.pages[0]
    with pdf.open_outline() as outline:
        outline.root.append(pikepdf.OutlineItem("Sales", 0))
    with pdf.open_metadata() as metadata:
        metadata.update({"pdfaid:part": "1", "pdfaid:conformance": "B", "dc:title": "Sales"})
    pdf.attachments["data.csv"] = b"1,2\n"
    field = pdf.make_indirect(
        Dictionary(Subtype=Name.Widget, FT=Name.Tx, T=String("a"), V=String("b"))
    )
    link = Dictionary(Subtype=Name.Link, Rect=[0, 0, 9, 9], Dest=[page.obj, Name.Fit])
    page.Annots, pdf.Root.AcroForm = [field, link], Dictionary(Fields=[field])
    element = pdf.make_indirect(Dictionary(S=Name.P, Pg=page.obj, K=0, ActualText=String("Oslo")))
    pdf.Root.StructTreeRoot, pdf.Root.MarkInfo = Dictionary(K=[element]), Dictionary(Marked=True)
    pdf.Root.OutputIntents = [
        Dictionary(S=Name.GTS_PDFA1, DestOutputProfile=pdf.make_stream(b"icc"))
    ]
    before = builder.bytes(force_version="1.4")
    after = repaired(before)

    with pikepdf.open(io.BytesIO(before)) as old, pikepdf.open(io.BytesIO(after)) as new:
        assert (new.check_pdf_syntax(), new.pdf_version) == ([], "1.4")
        assert new.trailer.ID[0] == old.trailer.ID[0]
        assert not new.Root.Metadata.get(Name.Filter)  # PDF/A-1, 6.7.2
        del new.pages[0].Resources.Font.F0.ToUnicode
        assert contents(new.trailer.Root, set()) == contents(old.trailer.Root, set())
        assert contents(new.docinfo, set()) == contents(old.docinfo, set())
    assert b"/ObjStm" not in after
    assert after.count(b"\nendstream") == after.count(b"endstream")


def contents(value, seen):
    """An object and all that it refers to, as plain data."""
    if not isinstance(value, pikepdf.Object):
        return value
    if value.is_indirect and value.objgen in seen:
        return "again"
    seen.add(value.objgen)
    if isinstance(value, pikepdf.Array):
        return [contents(item, seen) for item in value]
    if isinstance(value, pikepdf.Stream):
        return value.read_bytes()
    if isinstance(value, Dictionary):
        return {key: contents(value[key], seen) for key in sorted(value.keys())}
    return value.unparse()


@pytest.mark.parametrize("named", [False, True])
def test_actual_text_that_repeats_the_garbage_does_not_hide_the_repair(named):
    builder, line = Builder(), FIGURES.split("\n")[0]
    font = builder.font("serif", line).map(builder.pdf, {"9": "7"})
    said = line.replace("9", "7")
    builder.resources.Properties = Dictionary(P=Dictionary(ActualText=String(said)))
    properties = "/P" if named else f"<</MCID 0 /ActualText ({said})>>"
    builder.page(f"/Span {properties} BDC", builder.show(font, line), "EMC")
    element = builder.pdf.make_indirect(Dictionary(S=Name.P, ActualText=String(said)))
    builder.pdf.Root.StructTreeRoot = Dictionary(K=[element])
    document = detofu.open(builder.bytes())
    after = document.to_bytes()
    assert document.pages[0].text.strip() == pdfium_text(after) == line
    with pikepdf.open(io.BytesIO(after)) as pdf:
        assert Name.ActualText not in pdf.Root.StructTreeRoot.K[0]
    assert b"FormerText" not in document.pages[0].raw_content


def test_saving_never_replaces_the_source_or_an_existing_file(write, ledger):
    source, other = write("in.pdf", ledger.read_bytes()), write("out.pdf", "mine")
    with pytest.raises(detofu.OutputError, match="it is the input"):
        detofu.repair(source, source, overwrite=True)
    with pytest.raises(detofu.OutputError, match="exists already"):
        detofu.repair(source, other)
    assert (source.read_bytes(), other.read_text()) == (ledger.read_bytes(), "mine")


def test_a_failed_write_leaves_nothing(tmp_path, ledger, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(detofu.OutputError, match="no space left"):
        detofu.repair(ledger, tmp_path / "out.pdf")
    assert not list(tmp_path.iterdir())


def test_an_unread_glyph_keeps_its_private_use_character():
    data = healthy(
        "sundanese", SUNDANESE, but=dict.fromkeys(SUNDANESE, "\uf70a") | {SUNDANESE[0]: None}
    )
    assert set(pdfium_text(detofu.open(data).to_bytes())) == {"\uf70a", "\ufffd"}


def test_a_true_map_that_miscounts_its_entries_is_rewritten():
    builder, font = Builder.of("mincho", "電力ケーブル")
    cmap = font.map(builder.pdf).dictionary.ToUnicode
    cmap.write(cmap.read_bytes().replace(b"6 beginbfchar", b"1 beginbfchar"))
    before = builder.bytes()
    assert pdfium_text(before) != pdfium_text(detofu.open(before).to_bytes()) == "電力ケーブル"


def test_a_mostly_true_map_keeps_the_entries_of_codes_that_no_page_shows():
    builder = Builder()
    font = builder.font("serif", f"{ENGLISH}Q").map(builder.pdf, {"m": None})
    builder.page(builder.show(font, ENGLISH))
    before = builder.bytes()
    after = repaired(before)
    assert after != before
    with pikepdf.open(io.BytesIO(after)) as pdf:
        pdf.pages[0].Contents = pdf.make_stream(builder.show(font, "Qm").encode())
        assert flat(pdfium_text(saved(pdf))) == "Qm"
