// Helpers to build the page. Everything from the PDF reaches the page as a text node or an
// attribute, never as markup.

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

// The second click of a double click would answer the next question, or undo another answer.
export function onSingleClick(button, action) {
  button.addEventListener("mousedown", (event) => {
    if (event.detail > 1) event.preventDefault(); // it would also take the focus from the question
  });
  button.addEventListener("click", (event) => {
    event.preventDefault();
    if (event.detail <= 1) action();
  });
  return button;
}

// Most actions move the focus to the question, where Enter answers. A button that was pressed by a
// key gets the focus back, so that Enter presses it again.
export function keepFocusFromKeys(button) {
  button.addEventListener("click", (event) => {
    if (event.detail === 0) button.focus();
  });
}
