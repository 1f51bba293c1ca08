// What an answer would do. It is shown before the answer is entered.

import { answersWith } from "answers";
import { data } from "data";
import { $, element, onSingleClick } from "dom";
import { unknownText } from "passages";
import { differences, mayTurnBrackets, textAsRead } from "previews";
import { lineOf, marksOf, printsItsText, wordAt, wordsWith } from "text";
import { placesReached, widerChange } from "word_questions";
import { counted, named } from "wording";

const MOST_WORDS_SHOWN = 60;
const BRACKET_NOTE = "In right-to-left text detofu works out which way a bracket faces, so an answer for its glyph cannot turn it. Correct its word instead:";

const isolated = (text) => element("bdi", {}, text);
const asInLine = (word, text) => element("bdi", { dir: lineOf(word.start).direction === "rtl" ? "rtl" : "auto" }, text);
const wordButton = (word, ...label) => element("button", { "data-mark": word.start, dir: "ltr" }, ...label);

// Is the answer only the mirror image of a bracket in right-to-left text? It would have no effect.
export const onlyTurnsBracket = (question, text) =>
  !question.isWord && data.mirrored[question.textAsRead] === text && question.numbers.some((number) => mayTurnBrackets(number, text));

const wordsAsRead = (sentence, some) => ({ sentence, words: some, label: (word) => [asInLine(word, textAsRead(word))] });

function effectOnGlyph(question, proposed) {
  const { members, numbers, textAsRead: asRead } = question;
  const isBracket = Object.hasOwn(data.mirrored, asRead) && numbers.some((number) => mayTurnBrackets(number, ""));
  if (isBracket && [asRead, data.mirrored[asRead]].includes(proposed)) return wordsAsRead(BRACKET_NOTE, wordsWith(numbers));
  if (proposed === asRead) {
    const others = [...new Set(marksOf(numbers).filter((mark) => asRead && !printsItsText(mark)).map(wordAt))].filter(Boolean);
    const note = others.length ? ` It is read otherwise in ${counted(others.length, "word")}, which you can correct one by one:` : "";
    return wordsAsRead(question.isAnswered || note ? `This answer changes no word.${note}` : "", others);
  }
  const changes = new Map(differences(answersWith(members, null), answersWith(members, proposed)).map((change) => [change.word, change]));
  const unknown = [...changes.values()].filter(({ text }) => text === null).length;
  const note = unknown ? ` The page cannot spell ${unknown === changes.size ? "them" : `${unknown} of them`}, and will ask.` : "";
  const label = (word) => {
    const { old, text } = changes.get(word);
    return [asInLine(word, old), " → ", text === null ? unknownText("") : asInLine(word, named(text))];
  };
  const sentence = wordsWith(numbers).length ? `This answer changes ${counted(changes.size, "word")}.${note}` : "This glyph is in no word. An answer may join the words beside it.";
  return { sentence, words: [...changes.keys()], label };
}

function showEffectOnGlyph(question, proposed, { listWords }) {
  const { sentence, words, label } = effectOnGlyph(question, proposed);
  const distinct = [...Map.groupBy(words, (word) => word.number).values()];
  const buttons = distinct.slice(0, MOST_WORDS_SHOWN).map(([word, ...same]) =>
    wordButton(word, ...label(word), same.length ? element("small", {}, ` ×${same.length + 1}`) : ""));
  if (distinct.length > MOST_WORDS_SHOWN) buttons.push(onSingleClick(element("button", {}, "List them all"), () => listWords(words)));
  $("effect").replaceChildren(sentence);
  $("changes").replaceChildren(...buttons);
}

function showEffectOnWord(question, proposed, { tryReading }) {
  const wider = widerChange(question, proposed), isChange = proposed !== question.textAsRead && !question.isUnknown;
  $("effect").replaceChildren(isChange ? `This answer changes this word, in ${counted(placesReached(question, proposed).length, "place")}, and no other.` : "");
  $("changes").replaceChildren();
  if (!wider || !question.isAnswered || proposed !== question.text) return;
  const offer = element("button", { id: "wider", class: "link" }, "See those words");
  $("effect").append(" Is its glyph ", isolated(named(wider.question.textAsRead)), " really ", isolated(named(wider.reading)),
    ` in ${counted(wider.count, "other word")} too? `, onSingleClick(offer, () => tryReading(wider.question, wider.reading)));
}

export const showEffect = (question, ...rest) => (question.isWord ? showEffectOnWord : showEffectOnGlyph)(question, ...rest);
