// Print, as a JSON list, the text that pdf.js finds in each file. Run it beside node_modules.
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname } from "node:path";

const require = createRequire(`${process.cwd()}/`);
const home = dirname(require.resolve("pdfjs-dist/package.json"));
globalThis.DOMMatrix ??= class {}; // pdf.js names it on loading, and needs it only to draw
console.log = console.error; // its warnings stay out of the result
const { getDocument } = await import(`${home}/legacy/build/pdf.mjs`);

async function text(file) {
  const pdf = await getDocument({
    data: new Uint8Array(await readFile(file)),
    cMapUrl: `${home}/cmaps/`,
    standardFontDataUrl: `${home}/standard_fonts/`,
    verbosity: 0,
  }).promise;
  const pages = [];
  for (let number = 1; number <= pdf.numPages; number++) {
    const { items } = await (await pdf.getPage(number)).getTextContent();
    pages.push(items.map((item) => item.str + (item.hasEOL ? "\n" : "")).join(""));
  }
  await pdf.destroy();
  return pages.join("\n");
}

const texts = [];
for (const file of process.argv.slice(2)) texts.push(await text(file));
process.stdout.write(JSON.stringify(texts));
