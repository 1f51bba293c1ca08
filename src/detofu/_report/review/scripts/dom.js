// Everything from the PDF reaches the page as a text node or an attribute, never as markup.

export const $ = (id) => document.getElementById(id);

export function element(tag, attributes, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

export function shape(tag, attributes, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function filled(made, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

// An answer brings up the next glyph, which the second click of a double click would answer too.
export function onSingleClick(button, action) {
  button.addEventListener("click", (event) => {
    event.preventDefault();
    if (event.detail <= 1) action();
  });
  return button;
}
