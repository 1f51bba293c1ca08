// What the command will print for a word, given some answers. This file has no spelling rules. It
// uses only what previews.py worked out, and gives null where that is not enough.

import { data } from "data";
import { beginsCluster, clusterText, glyphOf, hasTrait, LITERAL, marksOfWord, NARROW, WIDE, words, wordsWith } from "text";

const characterClass = (ranges) => ranges.map((range) => range.map((point) => `\\u{${point.toString(16)}}`).join("-")).join("");
const [narrow, wide] = [data.ordinary.narrow, data.ordinary.wide].map(characterClass);
const ORDINARY = new RegExp(`^[${narrow}${wide}]+$`, "u"), BEGINS_WIDE = new RegExp(`^[${wide}]`, "u");

export const isIdeographic = (text) => BEGINS_WIDE.test(text);

// A word's text is a list of parts. A part has a cluster's first mark, or null if it is the whole word.
export const joined = (parts) => parts?.map((part) => part.text).join("").trim() ?? null;
const whole = (text) => [{ mark: null, text }];
export const partsAsRead = (word) =>
  (word.parts ??= marksOfWord(word).filter(beginsCluster).map((mark) => ({ mark, text: clusterText(mark) })));
export const textAsRead = (word) => joined(partsAsRead(word));

// Can this text simply take the place of the mark's?
function isSubstitute(mark, text, word, changed) {
  if (!hasTrait(mark, LITERAL)) return false;
  if (text === " ") return true;
  // A glyph without text leaves a gap, which may become a space inside the word.
  if (text === "") return changed.length === 1 && (mark === word.start || mark === word.end - 1);
  const keepsWidth = isIdeographic(text) === isIdeographic(clusterText(mark));
  return ORDINARY.test(text) && (keepsWidth || hasTrait(mark, isIdeographic(text) ? WIDE : NARROW));
}

const hasBracket = (text) => [...text].some((char) => Object.hasOwn(data.mirrored, char));

// The brackets of right-to-left text are mirrored by a count over the whole page, so an answer that
// adds or removes one may turn the others.
export const mayTurnBrackets = (number, text) => data.glyphs[number].inRightToLeft && hasBracket(text + data.glyphs[number].text);

const changedGlyphs = (given) => [...given.glyphs].filter(([number, text]) => text !== data.glyphs[number].text);
const turnsBrackets = (given) => (given.turnsBrackets ??= changedGlyphs(given).some((change) => mayTurnBrackets(...change)));
const hasTurnableBracket = (word) => marksOfWord(word).some((mark) => mayTurnBrackets(glyphOf(mark), ""));

// `given` is the result of answers() or answersWith().
export function preview(word, given) {
  const [key, , , timesCorrected] = data.words[word.number];
  if (given.words.has(key)) return whole(given.words.get(key));
  if (timesCorrected || !given.glyphs.size) return partsAsRead(word);
  if (turnsBrackets(given) && hasTurnableBracket(word)) return null;

  const answerAt = (mark) => given.glyphs.get(glyphOf(mark));
  const changed = marksOfWord(word).filter((mark) => answerAt(mark) !== undefined && answerAt(mark) !== data.glyphs[glyphOf(mark)].text);
  if (!changed.length) return partsAsRead(word);
  if (changed.every((mark) => isSubstitute(mark, answerAt(mark), word, changed))) {
    return partsAsRead(word).map((part) => (changed.includes(part.mark) ? { ...part, text: answerAt(part.mark) } : part));
  }
  const [number, ...others] = new Set(changed.map(glyphOf));
  const respelt = others.length ? undefined : respelling(word, number, answerAt(changed[0]));
  return respelt === undefined ? null : whole(respelt);
}

// The word's text if only this glyph changed, or undefined if the command did not try that reading.
export function respelling(word, number, text) {
  const byText = data.respellings[number] ?? {};
  return Object.hasOwn(byText, text) ? byText[text][word.number] : undefined;
}

// The words that the answers for glyphs may change.
export function wordsChangedBy(given) {
  const holders = wordsWith(changedGlyphs(given).map(([number]) => number));
  return turnsBrackets(given) ? [...new Set([...holders, ...words.filter(hasTurnableBracket)])] : holders;
}

// The words whose text the page cannot know. It asks about each of them.
export const unknownWords = (given) => (given.unknownWords ??= new Set(wordsChangedBy(given).filter((word) => !preview(word, given))));

// The words that differ between two sets of answers, with their old and new texts.
export function differences(before, after) {
  return wordsChangedBy(after)
    .map((word) => ({ word, old: joined(preview(word, before)), text: joined(preview(word, after)) }))
    .filter(({ word, old, text }) => old !== text || (text === null && marksOfWord(word).some((mark) => before.glyphs.get(glyphOf(mark)) !== after.glyphs.get(glyphOf(mark)))))
    .map((change) => ({ ...change, old: change.old ?? textAsRead(change.word) }));
}
