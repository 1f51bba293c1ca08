// The panel of the chosen question: its picture, its readings, the answer's effect, and passages.

import { answers, answersWith } from "answers";
import { UNREAD } from "data";
import { $, element, onSingleClick } from "dom";
import { picture } from "drawing";
import { onlyTurnsBracket, showEffect } from "effects";
import { passage } from "passages";
import { variantAnswers } from "word_questions";
import { counted, described, hex, named, percent, visible } from "wording";

const MOST_FONTS_NAMED = 4;

function verdict(question) {
  const text = element("bdi", { dir: question.direction }, named(question.text));
  if (question.isAnswered) return ["Settled as ", text];
  if (question.isCorrected) return ["Corrected earlier to ", text];
  if (question.text.includes(UNREAD)) return ["Unread: what is this?"];
  return question.isOpen ? ["Is this ", text, "?"] : ["Read as ", text];
}

function glyphFacts({ members, count }) {
  const names = members.slice(0, MOST_FONTS_NAMED).map(({ font, code }) => `${font} 0x${hex(code, 2)}`);
  if (members.length > MOST_FONTS_NAMED) names.push("…");
  const shared = members.length > 1 ? `, in ${members.length} fonts that share this outline and change together` : "";
  return `A glyph in ${counted(count, "place")}${shared} · ${names.join(", ")}`;
}

const wordFacts = ({ places, isUnknown }) =>
  `A word in ${counted(places.length, "place")}${isUnknown ? " · an answer for a glyph has changed it" : ""}`;

function choice([text, source], question, isChosen, pick) {
  const button = element("button", { "aria-pressed": isChosen },
    element("b", { dir: question.direction }, visible(text)), element("small", {}, question.isWord ? "" : described(text)),
    element("span", { class: "source" }, typeof source === "number" ? percent(source) : source));
  return onSingleClick(button, () => pick(text));
}

// `proposed` is the text that Enter would answer with. The passages show it in place, unless it is
// only the page's guess at a word and the user has not chosen it.
export function showPanel(question, { proposed, isChosen, places, actions }) {
  $("question").className = question.isWord ? "word" : "glyph";
  $("verdict").replaceChildren(...verdict(question));
  $("facts").textContent = question.isWord ? wordFacts(question) : glyphFacts(question);
  $("portrait").replaceChildren(picture(question, { withGuides: true }));
  $("choices").replaceChildren(...question.readings.map((reading) => choice(reading, question, reading[0] === proposed, actions.pick)));
  $("typed").placeholder = question.isWord ? "Or type the whole word" : "Or type this glyph's text";
  $("typed").dir = question.direction;
  $("edit").hidden = !question.isWord;
  $("retract").hidden = !question.isAnswered;
  $("separate").hidden = question.members.length === 1;
  showEffect(question, proposed, actions);

  const shown = onlyTurnsBracket(question, proposed) ? question.text : proposed;
  const given = question.isWord && !isChosen ? answers() : answersWith(question.members, shown, variantAnswers(question, shown));
  $("passages").replaceChildren(...places.marks.map((mark) => passage(mark, question, given)));
  $("more").hidden = !places.hasMore;
}
