// The answers, which are the draft's steps played in order. A member is one glyph of one font.

import { data } from "data";
import { draft, updateDraft } from "draft";

// It changes with each entry for the glyph, so a draft never repeats or overrules a newer
// corrections file.
export const keyOf = ({ shape, font, code, numbers, timesCorrected }) =>
  JSON.stringify([shape, font, code, data.glyphs[numbers[0]].text, timesCorrected]);

// The draft may also hold answers for pages that were not read this time. They stay in it.
const membersByKey = Map.groupBy(data.questions.flatMap((question) => question.members), keyOf);
const membersOf = (step) => step.keys.flatMap((key) => membersByKey.get(key) ?? []);

let played = { steps: null };

function answers() {
  if (played.steps !== draft.steps) {
    played = { steps: draft.steps, texts: new Map() };
    for (const step of draft.steps) {
      for (const number of membersOf(step).flatMap((member) => member.numbers)) played.texts.set(number, step.text);
    }
  }
  return played.texts;
}

// Each gives null where there is no answer.
export const answerToGlyph = (number) => answers().get(number) ?? null;
export const answerTo = (member) => answerToGlyph(member.numbers[0]);

export const textOfGlyph = (number) => answerToGlyph(number) ?? data.glyphs[number].text;

// A text of null takes an answer back.
export function answer(members, text) {
  const changes = members.some((member) => answerTo(member) !== text);
  updateDraft({ steps: changes ? [...draft.steps, { keys: members.map(keyOf), text }] : draft.steps, typed: null });
}

// Taking back an answer that was saved is unsaved work too.
export const hasUnsavedAnswers = () =>
  [...membersByKey].some(([key, [member]]) => answerTo(member) !== (draft.saved[key] ?? null));

export function noteSaved() {
  const answered = [...membersByKey].map(([key, [member]]) => [key, answerTo(member)]).filter(([, text]) => text !== null);
  updateDraft({ saved: Object.fromEntries(answered) });
}

const lastStep = () => draft.steps.findLastIndex((step) => membersOf(step).length);
export const canUndo = () => lastStep() >= 0;

// Gives the answer that was undone, and one of its members.
export function undo() {
  const last = lastStep(), step = draft.steps[last];
  updateDraft({ steps: draft.steps.toSpliced(last, 1) });
  return { text: step.text, member: membersOf(step)[0] };
}
