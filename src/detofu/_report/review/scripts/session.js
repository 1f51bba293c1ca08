// The state of the review, and every action that the user can take. Each action ends by showing
// the page afresh.

import * as answers from "answers";
import { canSave, download } from "corrections";
import { data, UNREAD } from "data";
import { $ } from "dom";
import { draft, updateDraft } from "draft";
import { onlyTurnsBracket } from "effects";
import { showPanel } from "panel";
import { placesOf } from "passages";
import { unknownWords } from "previews";
import { glyphQuestions, separate, separateAsAnswered } from "questions";
import { search } from "search";
import { wordAt } from "text";
import { scrollToTile, showTiles } from "tiles";
import { notableWordQuestions, openWords, questionOfKey, questionOfWord, questionsOfWords, variantAnswers, widerChange } from "word_questions";
import { counted, isolated, named } from "wording";

const PASSAGES = 4;
// These come unseen with pasted text. Joiners are kept, because they are part of a word's spelling.
const INVISIBLE = /[\p{Cc}\p{Bidi_Control}\u200b\u2060\ufeff]/gu;

let found, listed; // the questions among the tiles: a map to the marks where they were found, and a list
let current; // undefined if a search found nothing
let highlighted = null; // a reading that the arrow keys chose
let passageCount = PASSAGES;
const visitedWords = new Set(); // the questions that were opened by a click; they stay among the tiles

const say = (message) => { $("status").textContent = message; };
const questionOf = (member) => (member.key ? questionOfKey(member.key) : glyphQuestions.find((question) => question.members.includes(member)));

// White space at the ends comes with a paste or a stray key. A space is one of the readings to pick.
const typed = () => $("typed").value.replace(INVISIBLE, "").trim();
const proposed = () => typed() || (highlighted ?? current.text);

export const hasUnsavedWork = () => Boolean(typed()) || answers.hasUnsavedAnswers();
export const refreshTiles = () => showTiles(listed, current);

// A button with the `disabled` attribute would lose the focus, and the next Enter would answer.
const enable = (id, isEnabled) => $(id).setAttribute("aria-disabled", !isEnabled);

function progress() {
  const open = glyphQuestions.filter((question) => question.isOpen).length, words = openWords().length;
  const settled = glyphQuestions.filter((question) => question.isAnswered).length + answers.answers().words.size;
  return [
    counted(glyphQuestions.length, "glyph"),
    `${open ? open.toLocaleString("en") : "none"} doubtful`,
    ...(words ? [`${counted(words, "word")} to check`] : []),
    `${settled} settled${answers.hasUnsavedAnswers() ? ", unsaved" : ""}`,
  ].join(" · ");
}

function show() {
  $("progress").textContent = progress();
  enable("save", canSave() || typed());
  enable("undo", answers.canUndo() || typed());
  $("question").hidden = !current;
  refreshTiles();
  if (!current) return;
  enable("previous", current !== listed[0]);
  enable("next", current !== listed.at(-1));
  showPanel(current, {
    proposed: proposed(),
    isChosen: Boolean(typed()) || highlighted !== null,
    places: placesOf(current, found.get(current), passageCount),
    actions: { pick, tryReading, listWords },
  });
}

function setList(questions, query, summary) {
  [found, listed] = [questions, [...questions.keys()]];
  if ($("search").value !== query) $("search").value = query; // setting it would end a composition
  $("found").textContent = summary;
}

const unsearched = (questions) => new Map(questions.map((question) => [question, []]));

// Without a search, the doubtful glyphs come first, then words, then the other glyphs.
function list(query) {
  if (!query) {
    const doubtful = glyphQuestions.filter((question) => question.isDoubtful);
    return setList(unsearched([...doubtful, ...notableWordQuestions(), ...visitedWords, ...glyphQuestions]), "", "");
  }
  const result = search(query), words = [...result.found.keys()].filter((question) => question.isWord).length;
  const counts = [[words, "word"], [result.found.size - words, "glyph"]].filter(([count]) => count).map((pair) => counted(...pair));
  setList(result.found, query, counts.length ? `${counts.join(" and ")} ${result.how}` : "Nothing found");
}

// An answer for a glyph may raise or settle questions about words. A search keeps its results.
function relist() {
  if (!$("found").textContent) list("");
}

function open(question) {
  if (question && !found.has(question)) {
    if (question.isWord) visitedWords.add(question);
    list("");
  }
  if (question !== current) $("question").scrollTop = 0;
  [current, highlighted, passageCount] = [question, null, PASSAGES];
  $("typed").value = "";
  show();
  scrollToTile(listed.indexOf(current));
  refreshTiles();
}

function record(text) {
  if (current.isWord) visitedWords.add(current);
  answers.answer(current.members, text, variantAnswers(current, text));
  relist();
}

// Enters an answer to the current question, or says why it cannot. Returns whether it was entered.
function enter(text) {
  if (onlyTurnsBracket(current, text)) {
    say("Not entered: an answer for this glyph cannot turn the bracket. Click its word, and correct that.");
    return false;
  }
  record(text);
  return true;
}

// As in a spreadsheet, leaving what has been typed enters it.
function enterTyped() {
  if (!typed()) return;
  if (enter(typed())) say(`Settled as ${isolated(named(typed()))}`);
  [$("typed").value, highlighted] = ["", null];
}

export const focusPanel = () => $("question").focus({ preventScroll: true });

function leaveFor(question) {
  say("");
  enterTyped();
  open(question);
  focusPanel();
}

export const goTo = (index) => leaveFor(listed[Math.max(0, Math.min(index, listed.length - 1))]);
export const move = (steps) => goTo(listed.indexOf(current) + steps);

export function openWordAt(mark) {
  const word = wordAt(mark), question = word && questionOfWord(word);
  if (word && !question) say("This word is in a font that is not embedded, so it cannot be corrected.");
  if (!question) return;
  leaveFor(question);
  found.set(question, [word.start]);
  show();
}

function listWords(words) {
  enterTyped();
  const questions = questionsOfWords(words);
  setList(unsearched(questions), "", counted(questions.length, "word"));
  leaveFor(listed[0]);
}

// Shows what a reading would do. Only Enter or a click on it makes it an answer.
function tryReading(question, text) {
  leaveFor(question);
  highlighted = text;
  say(`Press Enter to answer ${isolated(named(text))} for all these words, or Escape to leave them.`);
  show();
}

export function find() {
  const query = $("search").value;
  say("");
  enterTyped();
  list(query);
  open(listed[0]);
}

// Escape keeps the results of a search, if it has any.
export function leaveSearch() {
  if (!current) {
    list("");
    open(firstOpen());
  }
  focusPanel();
}

// The page moves on only from one open question to another, so any other correction stays in view.
// It also stays where it has a wider change to offer.
function pick(text) {
  const movesOn = current.isOpen && !(current.isWord && widerChange(current, text));
  const later = new Set(listed.slice(listed.indexOf(current) + 1));
  say("");
  if (!enter(text)) return;
  const next = listed.find((question) => later.has(question) && question.isOpen) ?? listed.find((question) => question.isUnknown);
  open((movesOn && next) || current);
  focusPanel();
}

export function accept() {
  if (proposed().includes(UNREAD) && !typed()) $("typed").focus();
  else pick(proposed());
}

export function useTyped() {
  if (typed()) pick(typed());
  else $("typed").focus();
}

// A long word is easier to amend than to type again.
export function editWord() {
  $("typed").value = proposed();
  noteTyping();
  $("typed").focus();
}

export function highlight(steps) {
  const texts = current.readings.map(([text]) => text);
  highlighted = texts[Math.max(0, Math.min(texts.indexOf(proposed()) + steps, texts.length - 1))] ?? null;
  show();
  focusPanel();
}

export function noteTyping() {
  updateDraft({ typed: typed() ? { key: answers.keyOf(current.members[0]), text: typed() } : null });
  say("");
  show();
}

export function cancel() {
  if (!current) return leaveSearch();
  [$("typed").value, highlighted] = ["", null];
  noteTyping();
  focusPanel();
}

export function undo() {
  if (typed()) return cancel();
  if (!answers.canUndo()) return;
  const undone = answers.undo();
  say(undone.text === null ? "The answer is back" : `Took back the answer ${isolated(named(undone.text))}`);
  relist();
  open(questionOf(undone.member));
  focusPanel();
}

export function retract() {
  $("typed").value = "";
  record(null);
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

// A browser never overwrites a file, so the file with this name may well be an older one.
function savedMessage(count) {
  const unknown = unknownWords(answers.answers()).size;
  const note = unknown ? ` detofu will spell the ${counted(unknown, "changed word")} that you have not checked.` : "";
  return `Saved ${counted(count, "correction")} among your downloads, as ${data.corrections.name} or a numbered copy. Give the newest to --corrections.${note}`;
}

// The arrow keys may only have tried a reading out, so saving asks before it enters one.
export function save() {
  enterTyped();
  if (highlighted !== null && highlighted !== current.text) {
    say(`Not saved yet: press Enter to answer ${isolated(named(highlighted))}, or Escape to drop it. Then save again.`);
  } else {
    say(canSave() ? savedMessage(download()) : "There is nothing to save yet.");
  }
  show();
  focusPanel();
}

// Takes up another tab's answers. The question in view stays, since what has been typed is meant for it.
export function followDraft() {
  const [inView] = current?.members ?? [];
  if (current?.isWord) visitedWords.add(current);
  separateAsAnswered();
  list($("search").value);
  current = inView ? questionOf(inView) : listed[0];
  if (current && !found.has(current)) list("");
  show();
}

const firstOpen = () => listed.find((question) => question.isOpen) ?? listed[0];

// Resumes the work where a draft left off.
export function start() {
  separateAsAnswered();
  const unentered = draft.typed, member = answers.memberWithKey(unentered?.key), halfway = member && questionOf(member);
  list("");
  open(halfway ?? firstOpen());
  if (halfway) $("typed").value = unentered.text;
  if (halfway || answers.canUndo()) say("Your earlier answers are back.");
  show();
  focusPanel();
}
