// Passages: a line around a glyph or a word, both as the PDF draws it and as the command will print it.

import { data } from "data";
import { element } from "dom";
import { drawnMarks, viewAround } from "drawing";
import { preview, textAsRead } from "previews";
import { beginsCluster, between, clusterOf, clusterText, followsGap, glyphOf, lineOf, marksOf, marksOfWord, printsItsText, wordAt } from "text";

const REACH = { ltr: 12, rtl: 12, vertical: 6 }; // ems on either side of the chosen mark
const MOST_MARKS = 60, REST_OF_WORD = 20; // on either side

// Chooses the marks to show: first those that a search found, then one for each font, then others
// from all through the PDF. Asking for more keeps those that were already chosen.
export function placesOf(question, found, count) {
  if (question.isWord) {
    const starts = [...new Set([...found, question.word.start, ...question.places.map((word) => word.start)])];
    return { marks: starts.slice(0, count), hasMore: starts.length > count };
  }
  const all = marksOf(question.numbers), typical = all.filter(printsItsText);
  const ofEachFont = question.members.slice(0, count).flatMap((member) => marksOf(member.numbers).find(printsItsText) ?? []);
  const places = new Set([...found.slice(0, count), ...ofEachFont]);
  for (const marks of [typical, all]) {
    for (let stride = marks.length; stride >= 0.5 && places.size < count; stride /= 2) {
      for (let at = 0; at < marks.length; at += stride) places.add(marks[Math.floor(at)]);
    }
  }
  return { marks: [...places].slice(0, count), hasMore: all.length > count };
}

// The marks of a passage, in logical order. It cuts no cluster, and no word that ends nearby.
function marksAround(mark, line, view) {
  const near = between(Math.max(line.start, mark - MOST_MARKS), Math.min(line.end, mark + MOST_MARKS))
    .filter((other) => Math.hypot(view(other).e, view(other).f) <= REACH[line.direction]);
  const start = clusterOf(near[0])[0], end = clusterOf(near.at(-1)).at(-1) + 1;
  const wordStart = wordAt(start)?.start ?? start, wordEnd = wordAt(end - 1)?.end ?? end;
  return between(start - wordStart <= REST_OF_WORD ? wordStart : start, wordEnd - end <= REST_OF_WORD ? wordEnd : end);
}

// Stands for a text that the page cannot know. The style sheet shows the old text beside it.
export const unknownText = (old) => element("bdi", { class: "unknown", "data-old": old, title: "Only detofu can spell this. Click to give it yourself." }, "?");

function printedWord(word, marks, highlighted, given) {
  const parts = preview(word, given), isHighlighted = (mark) => highlighted.includes(mark);
  const holdsHighlight = marksOfWord(word).some(isHighlighted), isChosen = marksOfWord(word).every(isHighlighted);
  const isOnePiece = !parts || parts[0].mark === null;
  const pieces = (parts ?? [{ mark: null, text: unknownText(textAsRead(word)) }])
    .filter(({ mark }) => mark === null || marks.includes(mark))
    .map(({ mark, text }) => (!isOnePiece && !isChosen && isHighlighted(mark) ? element("mark", {}, text) : text));
  const shown = isChosen || (isOnePiece && holdsHighlight) ? [element("mark", {}, ...pieces)] : pieces;
  return element("span", { "data-mark": word.start }, ...shown);
}

// A mark outside all words is mostly a space. An answer that changes it may join words.
function printedSpace(mark, highlighted, given) {
  const old = data.glyphs[glyphOf(mark)].text, isChanged = (given.glyphs.get(glyphOf(mark)) ?? old) !== old;
  const text = isChanged && !old.trim() ? unknownText("") : clusterText(mark);
  return highlighted.includes(mark) ? element("mark", {}, text) : text;
}

export function passage(mark, question, given) {
  const line = lineOf(mark), view = viewAround(mark, line), marks = marksAround(mark, line, view);
  const chosen = question.isWord ? marksOfWord(wordAt(mark)) : [mark];
  // Letters that differ from the glyph's text are not highlighted, as they would contradict the heading.
  const isTypical = question.isWord || question.textAsRead !== given.glyphs.get(glyphOf(mark)) || printsItsText(mark);
  const highlighted = isTypical ? chosen.flatMap(clusterOf) : [];
  const parts = marks.filter(beginsCluster).flatMap((start, at) => {
    const word = wordAt(start), space = at && followsGap(start) ? " " : "";
    if (!word) return [space, printedSpace(start, highlighted, given)];
    return at && word === wordAt(start - 1) ? [] : [space, printedWord(word, marks, highlighted, given)];
  });
  const printed = element("p", { dir: line.direction === "rtl" ? "rtl" : "ltr" }, ...parts);
  printed.normalize();
  return element("div", { class: `passage ${line.direction}` },
    element("small", {}, `page ${line.page}`, isTypical ? "" : ", read otherwise"), drawnMarks(marks, chosen, view), printed);
}
