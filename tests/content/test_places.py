from pikepdf import Dictionary, Name, String

import detofu
from tests.builders import Builder
from tests.texts import ENGLISH, as_read


def test_nested_forms_use_their_callers_resources():
    builder = Builder()
    inner = builder.form(builder.show(builder.font("serif", ENGLISH), ENGLISH))
    builder.page(f"{builder.form(f'{inner} Do')} Do")
    assert detofu.extract_text(builder.bytes()) == as_read(ENGLISH)


def test_resources_are_inherited_from_the_page_tree():
    builder, _ = Builder.of("serif", ENGLISH)
    builder.pdf.Root.Pages.Resources = builder.resources
    del builder.pdf.pages[0].obj.Resources
    assert detofu.extract_text(builder.bytes()) == as_read(ENGLISH)


def test_appearances_values_and_comments_are_read_but_not_passwords():
    builder = Builder()
    font = builder.font("serif", ENGLISH)
    name = builder.form(builder.show(font, ENGLISH), Resources=builder.resources)
    field = {"Subtype": Name.Widget, "FT": Name.Tx, "Rect": [0, 0, 600, 800]}
    builder.page().Annots = [
        Dictionary(AP=Dictionary(N=builder.resources.XObject[name]), **field),
        Dictionary(V=String("filled in"), **field | {"Rect": [40, 100, 200, 115]}),
        Dictionary(V=String("secret"), Ff=1 << 13, **field),
        Dictionary(Subtype=Name.Text, Contents=String("注記")),
    ]
    assert detofu.extract_text(builder.bytes()) == as_read(f"{ENGLISH}\nfilled in\n注記")


def test_actual_text_speaks_for_its_span():
    builder = Builder()
    font = builder.font("serif", "Sales").map(builder.pdf)
    builder.page("/Span <</ActualText (Turnover)>> BDC", builder.show(font, "Sales"), "EMC")
    assert detofu.extract_text(builder.bytes()) == as_read("Turnover")


def test_a_scanned_page_gets_a_note():
    builder = Builder()
    builder.page("600 0 0 800 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 80> EI")
    document = detofu.open(builder.bytes())
    assert document.warnings == ["page 1 has pictures but no text: a scanned page needs OCR"]
    assert document.pages[0].confidence == 0
