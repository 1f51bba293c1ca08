// The chosen question: its glyph, its readings and its passages.

import { textOfGlyph } from "answers";
import { UNREAD } from "data";
import { $, element, onSingleClick } from "dom";
import { portrait } from "drawing";
import { passage } from "passages";
import { counted, described, hex, named, percent, visible } from "wording";

const MOST_FONTS_NAMED = 4;

function verdict(question) {
  const text = element("bdi", {}, named(question.text));
  if (question.isAnswered) return ["Settled as ", text];
  if (question.isCorrected) return ["Corrected earlier to ", text];
  if (question.text === UNREAD) return ["Unread: what is this?"];
  return question.isOpen ? ["Is this ", text, "?"] : ["Read as ", text];
}

function facts({ members, count }) {
  const names = members.slice(0, MOST_FONTS_NAMED).map(({ font, code }) => `${font} 0x${hex(code, 2)}`);
  if (members.length > MOST_FONTS_NAMED) names.push("…");
  const shared = members.length > 1 ? `, in ${members.length} fonts that share this outline and change together` : "";
  return `${counted(count, "place")}${shared} · ${names.join(", ")}`;
}

function choice([text, source], isChosen, pick) {
  const button = element("button", { "aria-pressed": isChosen },
    element("b", {}, visible(text)), element("small", {}, described(text)),
    typeof source === "number" ? percent(source) : source);
  return onSingleClick(button, () => pick(text));
}

// `proposed` is the text that Enter would give it, which the passages show already.
export function showPanel(question, { proposed, places, pick }) {
  $("verdict").replaceChildren(...verdict(question));
  $("facts").textContent = facts(question);
  $("portrait").replaceChildren(portrait(question.numbers[0], { withGuides: true }));
  $("choices").replaceChildren(...question.readings.map((reading) => choice(reading, reading[0] === proposed, pick)));
  $("retract").hidden = !question.isAnswered;
  $("separate").hidden = question.members.length === 1;

  const asProposed = (number) => (question.numbers.includes(number) ? proposed : textOfGlyph(number));
  $("passages").replaceChildren(...places.marks.map((mark) => passage(mark, asProposed)));
  $("more").hidden = !places.hasMore;
}
