import io

import pikepdf
import pytest
from pikepdf import Array, Dictionary, Name, String

import detofu
from tests.builders import Builder
from tests.repair.test_repair import contents

RADIO, COMBO, MULTILINE, PASSWORD = 1 << 15, 1 << 17, 1 << 12, 1 << 13
LETTERS = "Name Town Yes No Tea Milk Item Plan Cost Fuel Rope Old 0123456789:"


class Form(Builder):
    def __init__(self, mapped=True, **entries):
        super().__init__()
        self.face = self.font("serif", LETTERS)
        if mapped:
            self.face.map(self.pdf)
        self.printed, self.widgets = [], []
        self.pdf.Root.AcroForm = Dictionary(DA=String("/Helv 0 Tf 0 g"), **entries)

    def label(self, text, x=40, y=700):
        self.printed.append(self.show(self.face, text, x, y))

    def drawing(self, content, width=10, height=10):
        return self.pdf.make_stream(
            content.encode(), BBox=[0, 0, width, height], Resources=self.resources
        )

    def field(self, x=90, y=700, width=120, height=14, drawn=None, **entries):
        own = {"Subtype": Name.Widget, "FT": Name.Tx, "Rect": [x, y - 4, x + width, y - 4 + height]}
        if drawn:
            own["AP"] = Dictionary(N=self.drawing(self.show(self.face, drawn, 2, 4), width, height))
        self.widgets.append(self.pdf.make_indirect(Dictionary(**own | entries)))
        return self.widgets[-1]

    def button(self, x, y=700, on="/Yes", tick="1 1 m 9 9 l S", **entries):
        states = Dictionary({on: self.drawing(tick)})
        return self.field(x, y + 2, 10, 10, FT=Name.Btn, AP=Dictionary(N=states), **entries)

    def open(self):
        self.page(*self.printed).Annots = self.pdf.Root.AcroForm.Fields = Array(self.widgets)
        return detofu.open(self.bytes())

    def lines(self):
        document = self.open()
        assert document.findings == []
        return document.pages[0].text.splitlines()


@pytest.mark.parametrize("tick", ["1 1 m 9 9 l S", "BT /F0 9 Tf 1 1 Td <0001> Tj ET"])
def test_a_check_box_stands_beside_its_label_whatever_draws_it(tick):
    form = Form()
    for y, label, state in ((700, "Tea", Name.Off), (680, "Milk", Name.Yes)):
        form.label(label, 54, y)
        form.button(40, y, tick=tick, AS=state)
    form.label("Old", 40, 660)
    form.button(70, 660, tick=tick, V=Name.Yes)
    assert form.lines() == ["☐ Tea", "☑ Milk", "Old ☑"]


@pytest.mark.parametrize(("redrawn", "line"), [(False, "☑ Yes ☐ No"), (True, "☐ Yes ☑ No")])
def test_radio_buttons_go_by_their_state_unless_a_viewer_draws_them_anew(redrawn, line):
    form = Form(NeedAppearances=redrawn)
    form.label("Yes", 54)
    form.label("No", 114)
    group = form.pdf.make_indirect(Dictionary(Ff=RADIO, V=Name.B))
    second = form.button(100, on="/B", AS=Name.Off, Parent=group)
    group.Kids = [second, form.button(40, on="/A", AS=Name.A, Parent=group)]
    assert form.lines() == [line]


def test_a_button_replaces_the_box_that_is_printed_under_it():
    form = Form()
    form.resources.Font.Z = Dictionary(Subtype=Name.Type1, BaseFont=Name.ZapfDingbats)
    form.printed.append("BT /Z 10 Tf 41 700 Td (o) Tj ET")
    form.label("Tea", 54)
    form.button(40, AS=Name.Yes)
    assert form.lines() == ["☑ Tea"]


@pytest.mark.parametrize("value", ["Ann de Wit", "山田 花子", "דנה כהן", "हिन्दी", "1 1 1"])
def test_a_value_follows_its_label_with_or_without_an_appearance(value):
    form = Form()
    form.label("Name:")
    form.label("Town:", 300)
    form.label("Plan", y=600)
    form.field(350, drawn="Old", V=String("unseen"))
    form.field(V=String(value))
    assert form.lines() == [f"Name: {value} Town: Old", "Plan"]


def test_fields_that_share_an_appearance_each_follow_their_own_label():
    form = Form()
    form.label("Name:")
    form.label("Town:", y=680)
    form.field(y=680, AP=form.field(drawn="Old").AP)
    assert form.lines() == ["Name: Old", "Town: Old"]


def test_a_scan_under_its_fields_still_needs_ocr():
    form = Form()
    form.printed.append("600 0 0 800 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 80> EI")
    form.button(300, 400, AS=Name.Yes)
    form.field(y=400, V=String("Ann de Wit"))
    assert [finding.kind for finding in form.open().findings] == [detofu.FindingKind.SCANNED_PAGE]


def test_values_that_a_viewer_draws_anew_stand_in_their_cells():
    form = Form(NeedAppearances=True)
    rows = [["Item", "Plan", "Cost"], ["Fuel", "40", "38.5"], ["Rope", "12", "a long way over it"]]
    for y, row in zip((700, 680, 660), rows, strict=True):
        form.label(row[0], 44, y)
        form.label(row[1], 124, y)
        form.field(202, y, 60, drawn="999", V=String(row[2]), Q=2, DA=String("/F 11 Tf"))
    form.printed += (f"40 {y} m 264 {y} l S" for y in (714, 694, 674, 654))
    form.printed += (f"{x} 654 m {x} 714 l S" for x in (40, 120, 200, 264))
    (table,) = form.open().pages[0].tables
    assert table.rows == rows


@pytest.mark.parametrize(
    ("entries", "shown"),
    [
        ({"V": String("47"), "Ff": COMBO}, ["Norway"]),
        ({"V": String("1"), "I": [2]}, ["Canada"]),
        ({"V": [String("47"), String("Peru")]}, ["Norway", "Peru"]),
        ({"V": String("typed in"), "Ff": COMBO}, ["typed", "in"]),
    ],
)
def test_a_choice_gives_its_shown_text(entries, shown):
    form = Form()
    pairs = [["47", "Norway"], ["1", "Guam"], ["1", "Canada"]]
    form.field(FT=Name.Ch, Opt=[*pairs, "Peru"], height=40, **entries)
    assert " ".join(form.lines()).split() == shown


def test_a_long_value_in_a_stream_is_whole_and_stays_in_its_box():
    form, text = Form(), "Füße in the snow, " * 60 + "\rand a 2nd paragraph"
    value = form.pdf.make_stream(f"\ufeff{text}".encode("utf-16-be"))
    form.field(y=504, height=60, V=value, Ff=MULTILINE)
    words = form.open().pages[0].words
    assert [word.text for word in words] == text.split()
    assert all(90 <= word.box[0] < word.box[2] <= 210 for word in words)


@pytest.mark.parametrize("drawn", [None, "1234"])
@pytest.mark.parametrize(
    "entries",
    [
        {"Ff": PASSWORD},
        {"Parent": Dictionary(Ff=PASSWORD)},
        {"F": 2},
        {"F": 32},
        {"Rect": [0, 0, 0, 0]},
        {"Rect": [-900, 0, -800, 20]},
    ],
)
def test_passwords_and_hidden_fields_give_nothing(entries, drawn):
    form = Form()
    form.label("Name")
    form.field(V=String("1234"), drawn=drawn, **entries)
    assert form.lines() == ["Name"]


def test_a_repair_leaves_the_fields_as_they_are(tmp_path):
    form = Form(mapped=False, NeedAppearances=True)
    form.label("Name Town Milk")
    form.field(140, V=String("Ann"))
    form.button(20, AS=Name.Yes)
    form.open().save(tmp_path / "out.pdf")
    with pikepdf.open(io.BytesIO(form.bytes())) as old, pikepdf.open(tmp_path / "out.pdf") as new:
        del new.pages[0].Resources.Font.F0.ToUnicode
        assert contents(new.Root, set()) == contents(old.Root, set())
    assert detofu.open(tmp_path / "out.pdf").pages[0].text == "☑ Name Town Milk Ann\n"
