// The user's answers, which are the draft's steps applied in order. An answer is given to members.
// A member is either one glyph of one font, or a word's key.

import { data } from "data";
import { draft, updateDraft } from "draft";

// A member's name in the draft. It changes with each entry that corrects the member, so a draft
// never repeats or overrules a newer corrections file.
export function keyOf({ key, shape, font, code, numbers, timesCorrected }) {
  return key ? `${key} ${timesCorrected}` : JSON.stringify([shape, font, code, data.glyphs[numbers[0]].text, timesCorrected]);
}

export const wordMembers = new Map(data.words.filter(([key]) => key).map(([key, , , timesCorrected]) => [key, { key, timesCorrected }]));
const membersByKey = Map.groupBy([...data.questions.flatMap((question) => question.members), ...wordMembers.values()], keyOf);

// The draft may also hold answers for pages that were not read this time. They have no members.
const membersOf = (step) => step.keys.flatMap((key) => membersByKey.get(key) ?? []);

export const memberWithKey = (key) => membersByKey.get(key)?.[0];

// A step may hold more steps, for the same word with other punctuation. They are undone with it.
const withVariants = (step) => [step, ...step.variants ?? []];

let applied = { steps: null };

// The answers by glyph number and by word key. The object is new whenever an answer changes.
export function answers() {
  if (applied.steps !== draft.steps) {
    applied = { steps: draft.steps, glyphs: new Map(), words: new Map() };
    for (const step of draft.steps.flatMap(withVariants)) setAnswer(applied, membersOf(step), step.text);
  }
  return applied;
}

function setAnswer({ glyphs, words }, members, text) {
  for (const { key, numbers } of members) {
    const texts = key ? words : glyphs;
    for (const name of numbers ?? [key]) {
      if (text === null) texts.delete(name);
      else texts.set(name, text);
    }
  }
}

// The answers as they would be with one more, for a preview.
export function answersWith(members, text, variants = []) {
  const tried = { glyphs: new Map(answers().glyphs), words: new Map(answers().words) };
  for (const each of [{ members, text }, ...variants]) setAnswer(tried, each.members, each.text);
  return tried;
}

// Returns null if there is no answer.
export const answerTo = ({ key, numbers }) => (key ? answers().words.get(key) : answers().glyphs.get(numbers[0])) ?? null;

export const textOfGlyph = (number) => answers().glyphs.get(number) ?? data.glyphs[number].text;

// A text of null takes an answer back.
export function answer(members, text, variants = []) {
  const asStep = (each) => ({ keys: each.members.map(keyOf), text: each.text });
  const step = { ...asStep({ members, text }), variants: variants.map(asStep) };
  const changes = members.some((member) => answerTo(member) !== text);
  updateDraft({ steps: changes ? [...draft.steps, step] : draft.steps, typed: null });
}

// The present answer for each name that was ever answered or saved.
function answersByKey() {
  const keys = new Set([...draft.steps.flatMap(withVariants).flatMap((step) => step.keys), ...Object.keys(draft.saved)]);
  return [...keys].filter((key) => membersByKey.has(key)).map((key) => [key, answerTo(memberWithKey(key))]);
}

// Taking back an answer that was saved is unsaved work too.
export const hasUnsavedAnswers = () => answersByKey().some(([key, text]) => text !== (draft.saved[key] ?? null));

export function noteSaved() {
  updateDraft({ saved: Object.fromEntries(answersByKey().filter(([, text]) => text !== null)) });
}

const lastStep = () => draft.steps.findLastIndex((step) => membersOf(step).length);
export const canUndo = () => lastStep() >= 0;

// Returns the answer that was undone, and one of its members.
export function undo() {
  const last = lastStep(), step = draft.steps[last];
  updateDraft({ steps: draft.steps.toSpliced(last, 1) });
  return { text: step.text, member: membersOf(step)[0] };
}
