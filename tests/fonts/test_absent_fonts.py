"""Fonts that are not embedded, and whose encoding gives no text or a false one."""

import pikepdf
import pytest
from fontTools.agl import UV2AGL
from fontTools.ttLib.standardGlyphOrder import standardGlyphOrder
from pikepdf import Dictionary, Name

import detofu
from detofu._fonts import code_pages
from detofu._pdf.to_unicode import cmap
from tests.builders import Builder, face
from tests.texts import CHINESE, ENGLISH, JAPANESE, KOREAN, TRADITIONAL

SENTENCE = ENGLISH.replace("\n", " ")


def opened(font, strings, mapped=None):
    builder = Builder()
    if mapped:
        font.ToUnicode = builder.pdf.make_stream(cmap(mapped))
    builder.resources.Font.F = font
    shown = " ".join(f"<{string.hex()}> Tj" for string in strings)
    builder.page(f"BT /F 6 Tf 9 99 Td {shown} ET")
    return detofu.open(builder.bytes())


def simple(name, *strings, mapped=None):
    font = Dictionary(Type=Name.Font, Subtype=Name.TrueType, Encoding=Name.WinAnsiEncoding)
    font.BaseFont = pikepdf.Object.parse(b"/" + b"".join(b"#%02x" % byte for byte in name))
    font.FirstChar, font.LastChar, font.Widths = 0, 255, [500] * 256
    return opened(font, strings, mapped)


def by_ids(name, text, id_of, width_of=lambda char: face("serif")[char].advance, **entries):
    holder = Dictionary(Type=Name.Font, Subtype=Name.CIDFontType2, BaseFont=Name(f"/{name}"))
    holder.W = [item for char in sorted(set(text)) for item in (id_of(char), [width_of(char)])]
    holder.CIDSystemInfo = Dictionary(Registry="Adobe", Ordering="Identity", Supplement=0)
    font = Dictionary(Type=Name.Font, Subtype=Name.Type0, DescendantFonts=[holder], **entries)
    font.BaseFont, font.Encoding = holder.BaseFont, Name("/Identity-H")
    return opened(font, [b"".join(id_of(char).to_bytes(2) for char in text)])


def macintosh(char):
    return standardGlyphOrder.index(UV2AGL[ord(char)])


def is_reported_unread(document):
    return set(document.pages[0].text.strip()) == {"\ufffd"} and bool(document.warnings)


@pytest.mark.parametrize(
    ("name", "codec", "text"),
    [
        ("宋体", "gbk", "图书 2010"),
        ("小标宋", "gbk", "图书 2010"),
        ("SimHei", "gbk", CHINESE),
        ("STKaiti", "gbk", "会议通知"),
        ("Unnamed", "gbk", "关于召开会议的通知"),
        ("YuGothic", "cp932", "お知らせ"),
        ("Unnamed", "gbk", CHINESE),
        ("ＭＳ明朝", "cp932", JAPANESE),
        ("Unnamed", "cp932", JAPANESE),
        ("新細明體", "cp950", TRADITIONAL),
        ("바탕", "cp949", KOREAN),
    ],
)
def test_a_legacy_code_page_may_be_declared_as_winansi(name, codec, text):
    text = text.replace("\n", "")
    assert simple(name.encode(codec), text.encode(codec)).pages[0].text.strip() == text


@pytest.mark.parametrize("name", [b"Arial", b"SimSun", b"MS-Mincho"])
def test_latin_letters_with_accents_stay(name):
    text = "L’été dernier, “Hélène” a préféré ça à l’hôtel – voilà où Müller’s größte Tür ist"
    assert simple(name, text.encode("cp1252")).pages[0].text.strip() == text


@pytest.mark.parametrize("name", [b"MS-Gothic", b"MingLiU", b"Batang"])
@pytest.mark.parametrize("text", ["don’t", "•Item", "© 2004 Acme®", "25°C ±½", "École"])
def test_a_few_latin_signs_in_an_east_asian_font_stay(name, text):
    assert simple(name, text.encode("cp1252")).pages[0].text.strip() == text


def test_another_alphabet_is_not_taken_for_half_width_katakana():
    string = "договор поставки товара номер пять подписан вчера вечером в москве".encode("koi8_r")
    assert simple(b"Arial", string).pages[0].text.strip() == string.decode("cp1252")


def test_accented_pairs_between_latin_letters_are_not_taken_for_ideographs():
    text = "aÇÃo aÇÕo aÉÈo aÊÈo aÍÇo aÓÇo aÁÇo aÂÇo aÃÇo aÔÇo"
    assert code_pages.find(b"Arial", [text.encode("cp1252")]) is None


def test_a_map_that_only_repeats_winansi_hides_no_code_page():
    string = "会议通知".encode("gbk")
    mapped = {bytes([byte]): chr(byte) for byte in string}
    assert simple(b"SimSun", string, mapped=mapped).pages[0].text.strip() == "会议通知"


def test_characters_that_the_strings_cut_in_two_are_reported():
    halves = (bytes([byte]) for byte in CHINESE.split("\n")[0].encode("gbk"))
    assert is_reported_unread(simple(b"SimHei", *halves))


@pytest.mark.parametrize("name", ["Georgia", "TimesNewRomanPSMT", "F1"])
@pytest.mark.parametrize("id_of", [macintosh, ord])
def test_widths_and_language_confirm_glyph_ids_or_unicode(name, id_of):
    assert by_ids(name, SENTENCE, id_of).pages[0].text.strip() == SENTENCE


def test_glyph_ids_overrule_a_map_that_only_repeats_them():
    document = by_ids("Georgia", SENTENCE, macintosh, ToUnicode=Name("/Identity-H"))
    assert document.pages[0].text.strip() == SENTENCE


def test_language_alone_confirms_a_known_font_of_fixed_pitch():
    document = by_ids("CourierNewPSMT", SENTENCE, macintosh, lambda _: 600)
    assert document.pages[0].text.strip() == SENTENCE


@pytest.mark.parametrize("pitch", [None, 600])
def test_a_subsets_own_numbering_is_reported(pitch):
    order = list(dict.fromkeys(SENTENCE))
    widths = (lambda _: pitch) if pitch else (lambda char: face("serif")[char].advance)
    assert is_reported_unread(by_ids("ArialMT", SENTENCE, lambda c: 60 + order.index(c), widths))


def test_a_glyph_whose_width_is_far_from_its_characters_is_not_guessed():
    def width_of(char):
        return 700 if char == "!" else face("serif")[char].advance

    text = f"{SENTENCE} We Must Keep Hard Data; Good News About Every Quick Visit (if just)"
    assert (
        by_ids("Georgia", text + "!", macintosh, width_of).pages[0].text.strip() == text + "\ufffd"
    )


def test_a_glyph_on_which_two_fitting_orders_disagree_is_not_guessed():
    def width_of(char):
        return face("serif")[char.replace("À", "A")].advance

    text = by_ids("Georgia", SENTENCE + " À", macintosh, width_of).pages[0].text.strip()
    assert text == SENTENCE + " \ufffd"


def test_an_order_is_refused_if_the_widths_do_not_follow_its_letters():
    assert is_reported_unread(by_ids("Georgia", SENTENCE, macintosh, lambda c: 450 + ord(c) % 7))


def test_a_few_glyphs_of_an_unknown_font_are_not_guessed():
    assert is_reported_unread(by_ids("Unheard", "1096", macintosh))


def test_a_few_digits_are_not_taken_for_accented_letters_of_their_width():
    assert is_reported_unread(by_ids("Courier", "2019", lambda c: 105 + int(c), lambda _: 525))
