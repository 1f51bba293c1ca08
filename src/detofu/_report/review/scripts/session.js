// Where the person is, and all that they can do. Each action ends by showing the page afresh.

import * as answers from "answers";
import { canSave, download } from "corrections";
import { data, UNREAD } from "data";
import { $ } from "dom";
import { draft, updateDraft } from "draft";
import { showPanel } from "panel";
import { placesOf } from "passages";
import { questions, separate, separateAsAnswered } from "questions";
import { search } from "search";
import { scrollToTile, showTiles } from "tiles";
import { counted, named } from "wording";

const PASSAGES = 4;

let found, listed; // the questions that the search gives, with their marks and in order
let current; // undefined if the search gives none
let highlighted = null; // a reading that the arrow keys chose
let passageCount = PASSAGES;

const say = (message) => { $("status").textContent = message; };
const questionWith = (test) => questions.find((question) => question.members.some(test));

// White space comes with a paste or a stray key. A space is one of the readings to pick.
const typed = () => $("typed").value.replace(/\p{Cc}/gu, "").trim();
const proposed = () => typed() || (highlighted ?? current.text);

export const hasUnsavedWork = () => Boolean(typed()) || answers.hasUnsavedAnswers();
export const refreshTiles = () => showTiles(listed, current);

function show() {
  const open = questions.filter((question) => question.isOpen).length;
  const settled = questions.filter((question) => question.isAnswered).length;
  $("progress").textContent = [
    counted(questions.length, "glyph"),
    `${open ? open.toLocaleString("en") : "none"} doubtful`,
    `${settled} settled${answers.hasUnsavedAnswers() ? ", unsaved" : ""}`,
  ].join(" · ");
  $("save").disabled = !canSave() && !typed();
  $("undo").disabled = !answers.canUndo() && !typed();
  $("question").hidden = !current;
  refreshTiles();
  if (!current) return;
  $("previous").disabled = current === listed[0];
  $("next").disabled = current === listed.at(-1);
  showPanel(current, { proposed: proposed(), places: placesOf(current, found.get(current), passageCount), pick });
}

function list(query) {
  const result = search(query);
  [found, listed] = [result.found, [...result.found.keys()]];
  $("search").value = query;
  $("found").textContent = query && `${counted(listed.length, "glyph")} ${result.how}`;
}

function open(question) {
  if (question && !found.has(question)) list("");
  [current, highlighted, passageCount] = [question, null, PASSAGES];
  $("typed").value = "";
  show();
  scrollToTile(listed.indexOf(current));
  refreshTiles();
}

// As in a spreadsheet, leaving what has been typed enters it.
function enterTyped() {
  if (!typed()) return;
  answers.answer(current.members, typed());
  say(`Settled as ${named(typed())}`);
  [$("typed").value, highlighted] = ["", null];
}

export const focusPanel = () => $("question").focus({ preventScroll: true });

export function goTo(index) {
  say("");
  enterTyped();
  open(listed[Math.max(0, Math.min(index, listed.length - 1))]);
  focusPanel();
}

export const move = (steps) => goTo(listed.indexOf(current) + steps);

export function find() {
  say("");
  enterTyped();
  list($("search").value);
  open(listed[0]);
}

// It moves on only from a doubtful glyph to another, so any other correction stays in view.
function pick(text) {
  const later = current.isOpen ? listed.slice(listed.indexOf(current) + 1) : [];
  answers.answer(current.members, text);
  say("");
  open(later.find((question) => question.isOpen) ?? current);
  focusPanel();
}

export function accept() {
  if (proposed() === UNREAD) $("typed").focus();
  else pick(proposed());
}

export function useTyped() {
  if (typed()) pick(typed());
  else $("typed").focus();
}

export function highlight(steps) {
  const texts = current.readings.map(([text]) => text);
  highlighted = texts[Math.max(0, Math.min(texts.indexOf(proposed()) + steps, texts.length - 1))];
  show();
  focusPanel();
}

export function noteTyping() {
  updateDraft({ typed: typed() ? { key: answers.keyOf(current.members[0]), text: typed() } : null });
  say("");
  show();
}

export function cancel() {
  [$("typed").value, highlighted] = ["", null];
  noteTyping();
  focusPanel();
}

export function undo() {
  if (typed()) return cancel();
  if (!answers.canUndo()) return;
  const undone = answers.undo();
  say(undone.text === null ? "The answer is back" : `Took back the answer ${named(undone.text)}`);
  open(questionWith((member) => member === undone.member));
  focusPanel();
}

export function retract() {
  answers.answer(current.members, null);
  $("typed").value = "";
  move(0);
}

export function separateFonts() {
  const parts = separate(current), unentered = typed();
  list($("search").value);
  open(parts.find((part) => found.has(part)) ?? parts[0]);
  $("typed").value = unentered;
  noteTyping();
  focusPanel();
}

export function showMorePassages() {
  passageCount *= 2;
  show();
}

// A browser never writes over a file, so the one that has this name may well be an older one.
const whereSaved = (count) =>
  `Saved ${counted(count, "correction")} among your downloads, as ${data.corrections.name} or a numbered copy. Give the newest to --corrections.`;

// The arrow keys may only have tried a reading out, so saving asks before it enters one.
export function save() {
  enterTyped();
  if (highlighted !== null && highlighted !== current.text) {
    say(`Not saved yet: press Enter to answer ${named(highlighted)}, or Escape to drop it. Then save again.`);
  } else {
    say(canSave() ? whereSaved(download()) : "There is nothing to save yet.");
  }
  show();
  focusPanel();
}

// The glyph in view stays, since what has been typed is meant for it.
export function followDraft() {
  const [inView] = current?.members ?? [];
  separateAsAnswered();
  list($("search").value);
  current = questionWith((member) => member === inView) ?? listed[0];
  if (current && !found.has(current)) list("");
  show();
}

// It takes up the work where a draft left off.
export function start() {
  separateAsAnswered();
  const unentered = draft.typed, halfway = questionWith((member) => answers.keyOf(member) === unentered?.key);
  list("");
  open(halfway ?? questions.find((question) => question.isOpen) ?? questions[0]);
  if (halfway) $("typed").value = unentered.text;
  if (halfway || answers.canUndo()) say("Your earlier answers are back.");
  show();
  focusPanel();
}
