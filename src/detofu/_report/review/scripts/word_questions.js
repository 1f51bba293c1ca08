// The questions about words. Each is about all the places that have one key.

import { answers, answerTo, textOfGlyph, wordMembers } from "answers";
import { data, UNREAD } from "data";
import { joined, partsAsRead, preview, respelling, textAsRead, unknownWords } from "previews";
import { questionOfGlyph } from "questions";
import { clusterOf, glyphOf, lineOf, marksOfWord, words, wordsWith } from "text";

const MOST_READINGS = 4;

const keyOfWord = (word) => data.words[word.number][0];
const isDoubtful = (word) => data.words[word.number][2] > 0;
const glyphsOf = (word) => [...new Set(marksOfWord(word).map(glyphOf))];

class WordQuestion {
  isWord = true;

  constructor(key, places) {
    this.members = [wordMembers.get(key)];
    this.places = places;
  }

  // The place that the question shows: one that needs an answer, if there is any.
  get word() { return this.places.find((word) => unknownWords(answers()).has(word)) ?? this.places.find(isDoubtful) ?? this.places[0]; }
  get direction() { return lineOf(this.word.start).direction === "rtl" ? "rtl" : "auto"; }
  get textAsRead() { return textAsRead(this.word); }
  get isUnknown() { return unknownWords(answers()).has(this.word); }
  get isAnswered() { return answerTo(this.members[0]) !== null; }
  get isCorrected() { return this.members[0].timesCorrected > 0; }
  get isOpen() { return !this.isAnswered && (this.isUnknown || isDoubtful(this.word)); }

  // Where the text is unknown, this is only a guess to offer. Passages never show it as the result.
  get text() { return joined(preview(this.word, answers())) ?? guess(this.word, textOfGlyph); }

  // Pairs of a text and its probability or source, the likeliest first.
  get readings() {
    const isAsRead = this.text === this.textAsRead;
    const readings = new Map(this.isUnknown && !isAsRead ? [[this.text, "a guess"]] : []);
    for (const [text, share] of likelyReadings(this.word)) {
      if (!readings.has(text)) readings.set(text, this.isCorrected ? "" : share);
    }
    if (!readings.has(this.text)) readings.set(this.text, isAsRead ? "as read" : "yours");
    return [...readings].filter(([text]) => text && !text.includes(UNREAD));
  }
}

const placesByKey = Map.groupBy(words.filter(keyOfWord), keyOfWord), byKey = new Map();

export function questionOfKey(key) {
  if (!byKey.has(key) && placesByKey.has(key)) byKey.set(key, new WordQuestion(key, placesByKey.get(key)));
  return byKey.get(key);
}

// A word in a font that is not embedded has no question, and gives undefined.
export const questionOfWord = (word) => questionOfKey(keyOfWord(word));
export const questionsOfWords = (some) => [...new Set(some.map(questionOfWord))].filter(Boolean);

const PUNCTUATED = /^(\p{P}*)(.*?)(\p{P}*)$/su;
const cut = (text) => PUNCTUATED.exec(text).slice(1);

// Two words are the same but for punctuation if their other glyphs, and the text of those, are equal.
function stemOf(word) {
  const marks = partsAsRead(word).filter(({ text }) => !/^\p{P}+$/u.test(text)).flatMap(({ mark }) => clusterOf(mark));
  return `${marks.map(glyphOf)} ${cut(textAsRead(word))[1]}`;
}

let keysByStem;

// Punctuation is part of a word's key, but people expect an answer to hold before a comma too.
// Returns the answers for those variants, except for any that has an answer of its own.
export function variantAnswers(question, text) {
  if (!question.isWord) return [];
  keysByStem ??= Map.groupBy(placesByKey.keys(), (key) => stemOf(placesByKey.get(key)[0]));
  const [before, stem, after] = cut(question.textAsRead);
  function inVariant(variant, answer) {
    const [typedBefore, typedStem, typedAfter] = cut(answer ?? ""), [ownBefore, , ownAfter] = cut(variant.textAsRead);
    return typedStem && typedBefore === before && typedAfter === after ? ownBefore + typedStem + ownAfter : null;
  }
  const earlier = answerTo(question.members[0]);
  return (stem ? keysByStem.get(stemOf(question.word)) ?? [] : []).map(questionOfKey)
    .filter((variant) => variant !== question && !variant.isCorrected && [null, inVariant(variant, earlier)].includes(answerTo(variant.members[0])))
    .map((variant) => ({ members: variant.members, places: variant.places, text: inVariant(variant, text) }))
    .filter((variant) => variant.text !== null || answerTo(variant.members[0]) !== null);
}

// The places that an answer to a word's question reaches.
export const placesReached = (question, text) =>
  [question, ...variantAnswers(question, text).filter((variant) => variant.text !== null)].flatMap((each) => each.places);

const doubtfulWords = words.filter(isDoubtful);
const correctedWords = words.filter((word) => data.words[word.number][3] > 0);

// The places that wait for an answer, counted as the command's warning counts them.
export const openWords = () =>
  [...new Set([...unknownWords(answers()), ...doubtfulWords])].filter((word) => questionOfWord(word)?.isOpen);

// The words that are listed without a search.
export const notableWordQuestions = () => [...new Set([
  ...questionsOfWords([...unknownWords(answers()), ...doubtfulWords, ...correctedWords]),
  ...[...answers().words.keys()].map(questionOfKey),
])];

// Puts each glyph's new text in the place of its old one. The result may be misspelt, so it is only
// ever offered as a reading. If the user picks it, it is saved for the word just as it stands.
function guess(word, textOf) {
  return partsAsRead(word).map(({ mark, text }) => clusterOf(mark).map(glyphOf).reduce((spelt, number) => {
    const old = data.glyphs[number].text, fresh = textOf(number);
    if (fresh === old) return spelt;
    if (!old) return spelt + fresh;
    return spelt.includes(old) || clusterOf(mark).length > 1 ? spelt.replace(old, () => fresh) : fresh;
  }, text)).join("").trim();
}

const withGlyphAs = (word, number, text) =>
  respelling(word, number, text) ?? guess(word, (other) => (other === number ? text : data.glyphs[other].text));

// The word as it was read, and as it would be with another reading of one of its glyphs.
function likelyReadings(word) {
  const asRead = textAsRead(word), confidence = data.words[word.number][1], others = new Map();
  for (const number of glyphsOf(word)) {
    for (const [reading, share] of questionOfGlyph(number)?.leastSure.readings ?? []) {
      const isUsual = reading === data.glyphs[number].text;
      const text = isUsual ? withUsualText(word, number) : withGlyphAs(word, number, reading);
      if (typeof share === "number" && text !== asRead) others.set(text, Math.max(share, others.get(text) ?? 0));
    }
  }
  // The other readings share the probability that the word's confidence leaves over.
  const total = [...others.values()].reduce((sum, share) => sum + share, 0);
  const scale = total > 1 - confidence ? (1 - confidence) / total : 1;
  return [[asRead, confidence], ...[...others].map(([text, share]) => [text, share * scale])]
    .sort((one, other) => other[1] - one[1]).slice(0, MOST_READINGS);
}

// A word may read a glyph otherwise than most words do.
const withUsualText = (word, number) => partsAsRead(word)
  .map(({ mark, text }) => (glyphOf(mark) === number && clusterOf(mark).length === 1 ? data.glyphs[number].text : text)).join("");

// If a new text for one glyph would give the word's new text, that glyph may be misread in its other
// words too. Returns the glyph's question, that text, and the number of those words.
export function widerChange(wordQuestion, text) {
  const { word } = wordQuestion, places = new Set(placesReached(wordQuestion, text));
  const old = [...textAsRead(word)], fresh = [...text];
  let start = 0, end = 0;
  while (start < old.length && old[start] === fresh[start]) start += 1;
  while (start + end < Math.min(old.length, fresh.length) && old.at(-1 - end) === fresh.at(-1 - end)) end += 1;
  const [removed, added] = [old, fresh].map((chars) => chars.slice(start, chars.length - end).join(""));
  if (!removed && !added) return null;

  const causes = glyphsOf(word).flatMap((number) => {
    const question = questionOfGlyph(number), own = data.glyphs[number].text;
    if (!question || question.isAnswered) return [];
    const edited = removed ? own.replace(removed, () => added) : own + added;
    const reading = [...question.readings.map(([each]) => each), edited]
      .find((each) => each !== own && each !== data.mirrored[own] && withGlyphAs(word, number, each) === text);
    return reading === undefined ? [] : { question, reading, count: wordsWith(question.numbers).filter((other) => !places.has(other)).length };
  });
  // The rarest glyph is the likeliest to have been misread.
  const [rarest] = causes.sort((one, other) => one.count - other.count);
  return rarest?.count ? rarest : null;
}
