"use strict";
// Everything from the PDF reaches the page through textContent or an attribute, never as markup.

const data = JSON.parse(document.getElementById("data").textContent);
const $ = (id) => document.getElementById(id);
const UNREAD = "\ufffd";
const COLUMNS = 5, TILE_WIDTH = 68, TILE_HEIGHT = 88;

const settled = new Map(); // glyph number -> text, in the order in which they were settled
let listed = data.glyphs, at = 0, unsaved = false;

const textOf = (number) => (number < 0 ? " " : settled.get(number) ?? data.texts[number]);
const isDoubtful = (glyph) => glyph.confidence < data.doubtful;
const visible = (text) => (text.trim() ? text : text ? "␣" : "∅");
const percent = (share) => (share < 0.01 ? "<1%" : `${Math.floor(share * 100)}%`);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const hex = (number, digits) => number.toString(16).toUpperCase().padStart(digits, "0");

// Look-alikes such as 力 and カ differ most plainly in their script.
const SCRIPTS = ["Han", "Hiragana", "Katakana", "Hangul", "Latin", "Cyrillic", "Greek"];
const scriptOf = (text) => SCRIPTS.find((script) => new RegExp(`^\\p{Script=${script}}`, "u").test(text))
  ?? (/^\p{N}/u.test(text) ? "number" : "mark");

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function drawing(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

function picture(glyph, withGuides) {
  const width = glyph.advance * 1000, side = Math.max(1400, width + 200);
  const svg = drawing("svg", { viewBox: `${(width - side) / 2} ${-350 - side / 2} ${side} ${side}` });
  if (withGuides) svg.append(drawing("path", { class: "guide", d: `M0 120V-880H${width}V120ZM0 0H${width}` }));
  svg.append(drawing("path", { d: glyph.outline, transform: "scale(1 -1)" }));
  return svg;
}

function choices(glyph) {
  const all = [[data.texts[glyph.number], glyph.confidence], ...glyph.runnersUp];
  return all.filter(([text]) => text !== UNREAD).slice(0, 4);
}

// Only the tiles in view exist, so that thousands of glyphs cost no more than fifty.
function showTiles() {
  const { scrollTop, clientHeight } = $("scroller");
  const first = Math.floor(scrollTop / TILE_HEIGHT) * COLUMNS;
  const last = Math.ceil((scrollTop + clientHeight) / TILE_HEIGHT) * COLUMNS;
  $("tiles").style.height = `${Math.ceil(listed.length / COLUMNS) * TILE_HEIGHT}px`;
  $("tiles").replaceChildren(...listed.slice(first, last).map((glyph, offset) => {
    const index = first + offset;
    const tile = element("button", picture(glyph), visible(textOf(glyph.number)));
    tile.className = `tile ${settled.has(glyph.number) ? "done" : isDoubtful(glyph) ? "doubtful" : ""}`;
    tile.style.left = `${(index % COLUMNS) * TILE_WIDTH}px`;
    tile.style.top = `${Math.floor(index / COLUMNS) * TILE_HEIGHT}px`;
    tile.tabIndex = -1;
    if (index === at) tile.setAttribute("aria-current", "true");
    tile.onclick = () => go(index);
    return tile;
  }));
}

function showGlyph(glyph) {
  const text = textOf(glyph.number);
  $("portrait").replaceChildren(picture(glyph, true));
  $("verdict").textContent = settled.has(glyph.number) ? `Settled as ${visible(text)}`
    : text === UNREAD ? "Unread: what is this?"
    : isDoubtful(glyph) ? `Is this ${visible(text)}?` : `Read as ${visible(text)}`;
  $("facts").textContent = `${counted(glyph.count, "place")} · ${glyph.font} · code 0x${hex(glyph.code, 2)}`;
  $("choices").replaceChildren(...choices(glyph).map(([choice, share], index) => {
    const points = [...choice].map((char) => `U+${hex(char.codePointAt(0), 4)}`).join(" ");
    const button = element("button", element("b", visible(choice)), element("small", `${scriptOf(choice)}\n${points}`),
      element("kbd", index + 1), ` ${percent(share)}`);
    button.setAttribute("aria-pressed", choice === text);
    button.onclick = () => settle(choice);
    return button;
  }));
  showContexts(glyph, text);
}

function showContexts(glyph, text) {
  const spell = (numbers) => element("span", numbers.map((n) => (n === glyph.number ? text : textOf(n))).join(""));
  $("contexts").replaceChildren(...glyph.contexts.map(([before, after]) =>
    element("p", spell(before), element("mark", text), spell(after))));
}

function showProgress() {
  const doubtful = data.glyphs.filter(isDoubtful);
  const left = doubtful.filter((glyph) => !settled.has(glyph.number)).length;
  const state = left ? `${left.toLocaleString("en")} doubtful` : "none doubtful";
  $("progress").textContent = `${counted(data.glyphs.length, "glyph")} · ${state} · ${settled.size} settled`;
  $("save").disabled = !settled.size;
}

function go(index) {
  at = Math.max(0, Math.min(index, listed.length - 1));
  const scroller = $("scroller"), top = Math.floor(at / COLUMNS) * TILE_HEIGHT;
  scroller.scrollTop = Math.min(top, Math.max(scroller.scrollTop, top + TILE_HEIGHT - scroller.clientHeight));
  $("typed").value = "";
  $("top").hidden = $("contexts").hidden = !listed.length;
  if (listed.length) showGlyph(listed[at]);
  showTiles();
  showProgress();
}

function changed(index) {
  unsaved = settled.size > 0;
  $("saved").hidden = true;
  go(index);
}

// It moves on only to another doubtful glyph, so that the last correction stays in view.
function settle(text) {
  settled.delete(listed[at].number);
  settled.set(listed[at].number, text);
  const next = listed.findIndex((glyph, index) => index > at && isDoubtful(glyph) && !settled.has(glyph.number));
  changed(next < 0 ? at : next);
}

function undo() {
  const number = settled.has(listed[at]?.number) ? listed[at].number : [...settled.keys()].pop();
  if (settled.delete(number)) changed(listed.findIndex((glyph) => glyph.number === number));
}

function save() {
  if (!settled.size) return;
  const quoted = (text) => JSON.stringify(text.toWellFormed()).replaceAll("\x7f", "\\u007f");
  const entries = data.glyphs.filter((glyph) => settled.has(glyph.number)).map((glyph) => [
    "[[glyph]]",
    `shape = "${glyph.shape}"`,
    `text = ${quoted(settled.get(glyph.number))}`,
    `was = ${quoted(data.texts[glyph.number])}`,
    `code = 0x${hex(glyph.code, 2)}`,
    `font = ${quoted(glyph.font)}`,
  ].join("\n"));
  const link = element("a");
  link.href = URL.createObjectURL(new Blob([`version = ${data.version}\n\n${entries.join("\n\n")}\n`]));
  link.download = "corrections.toml";
  link.click();
  unsaved = false;
  $("saved").hidden = false;
}

const KEYS = {
  Enter: () => (textOf(listed[at].number) === UNREAD ? $("typed").focus() : settle(textOf(listed[at].number))),
  " ": () => $("typed").focus(),
  Backspace: undo,
  ArrowLeft: () => go(at - 1),
  ArrowRight: () => go(at + 1),
  ArrowUp: () => go(at - COLUMNS),
  ArrowDown: () => go(at + COLUMNS),
};

document.onkeydown = (event) => {
  if (event.isComposing || event.keyCode === 229) return; // the keys belong to the input method
  if (event.ctrlKey || event.metaKey || event.altKey) {
    if (event.key === "s" && !event.altKey) {
      event.preventDefault();
      save();
    }
  } else if (event.target instanceof HTMLInputElement) {
    if (event.key === "Escape" || (event.key === "Enter" && event.target === $("search"))) event.target.blur();
  } else if (listed.length && !(event.target instanceof HTMLButtonElement && ["Enter", " "].includes(event.key))) {
    const choice = choices(listed[at])[event.key - 1];
    if (Object.hasOwn(KEYS, event.key)) {
      event.preventDefault();
      KEYS[event.key]();
    } else if (choice) {
      settle(choice[0]);
    } else if (event.key.length === 1 && !/\d/.test(event.key)) {
      $("typed").focus(); // the key lands in the field
    }
  }
};

$("typed").oninput = () => showContexts(listed[at], $("typed").value || textOf(listed[at].number));
$("typing").onsubmit = (event) => {
  event.preventDefault();
  const text = $("typed").value.replace(/\p{Cc}/gu, "");
  $("typed").blur();
  if (text) settle(text);
};
$("search").oninput = () => {
  const wanted = $("search").value;
  const matches = (glyph) => (textOf(glyph.number) && wanted.includes(textOf(glyph.number)));
  const inFont = (glyph) => glyph.font.toLowerCase().includes(wanted.toLowerCase());
  const byFont = wanted.length > 2 ? data.glyphs.filter(inFont) : [];
  listed = !wanted ? data.glyphs : byFont.length ? byFont : data.glyphs.filter(matches);
  go(0);
};
$("save").onclick = () => { save(); $("save").blur(); };
$("scroller").onscroll = window.onresize = showTiles;
window.onbeforeunload = (event) => { if (unsaved) event.preventDefault(); };

document.title = `${data.file} · detofu review`;
$("file").textContent = data.file;
$("empty").hidden = data.glyphs.length > 0;
document.querySelector("main").hidden = !data.glyphs.length;
go(0);
