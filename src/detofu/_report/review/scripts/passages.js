// The places where a glyph stands: its line as the page draws it, and as it is read.

import { element } from "dom";
import { drawnLine, viewAround } from "drawing";
import { beginsCluster, beginsWord, clusterOf, followsGap, lineOf, marksOf, spellCluster } from "text";

const REACH = { ltr: 12, rtl: 12, vertical: 6 }; // ems on either side of the glyph
const MOST_MARKS = 60, REST_OF_WORD = 10; // on either side

const between = (start, end) => Array.from({ length: end - start }, (_, offset) => start + offset);

// Gives marks to show: first those that a search found, then one for each font, then others
// from all through the PDF. Asking for more keeps those already given.
export function placesOf(question, found, count) {
  const all = marksOf(question.numbers);
  const ofEachFont = question.members.slice(0, count).flatMap((member) => marksOf(member.numbers).slice(0, 1));
  const places = new Set([...found.slice(0, count), ...ofEachFont]);
  for (let stride = all.length; stride >= 0.5 && places.size < count; stride /= 2) {
    for (let at = 0; at < all.length; at += stride) places.add(all[Math.floor(at)]);
  }
  return { marks: [...places].slice(0, count), hasMore: all.length > count };
}

// In logical order. It cuts no cluster, and no word that ends nearby.
function marksAround(mark, line, view) {
  const near = between(Math.max(line.start, mark - MOST_MARKS), Math.min(line.end, mark + MOST_MARKS))
    .filter((other) => Math.hypot(view(other).e, view(other).f) <= REACH[line.direction]);
  const start = clusterOf(near[0])[0], end = clusterOf(near.at(-1)).at(-1) + 1;
  return between(
    between(Math.max(line.start, start - REST_OF_WORD), start + 1).findLast(beginsWord) ?? start,
    between(end, Math.min(line.end, end + REST_OF_WORD) + 1).find(beginsWord) ?? end);
}

export function passage(mark, textOfGlyph) {
  const line = lineOf(mark), view = viewAround(mark, line), marks = marksAround(mark, line, view);
  const [chosen] = clusterOf(mark);
  const parts = marks.filter(beginsCluster).flatMap((start, at) => {
    const text = spellCluster(start, textOfGlyph);
    return [at && followsGap(start) ? " " : "", start === chosen ? element("mark", {}, text) : text];
  });
  const read = element("p", { dir: line.direction === "rtl" ? "rtl" : "ltr" }, ...parts);
  read.normalize();
  return element("div", { class: `passage ${line.direction}` },
    element("small", {}, `page ${line.page}`), drawnLine(marks, mark, view), read);
}
