// Builds elements. Strings only ever become text nodes or attribute values, never markup.

export const byId = (id) => document.getElementById(id);

export const html = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const button = (attributes, ...children) =>
  html("button", { type: "button", ...attributes }, ...children);

export function setChildren(element, ...children) {
  element.replaceChildren();
  fill(element, {}, children);
}

function fill(element, attributes = {}, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null || value === undefined || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") Object.assign(element.style, value);
    else element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

export const counted = (number, one, many = `${one}s`) =>
  `${number.toLocaleString("en")} ${number === 1 ? one : many}`;

export function clip(text, length) {
  const characters = [...text.slice(0, 4 * length).replace(/\s+/g, " ")];
  return characters.slice(0, length).join("") + (characters.length > length ? "…" : "");
}

export function announce(message) {
  byId("announcer").textContent = message;
}

/** A list that shows its items a page at a time, so that a long one costs no more than a short. */
export function fillPaged(list, items, draw, size, from = 0) {
  if (!from) list.replaceChildren();
  list.append(...items.slice(from, from + size).map((item, index) => draw(item, from + index)));
  const left = items.length - from - size;
  if (left <= 0) return;
  const onclick = () => {
    const last = more.previousElementSibling;
    more.remove();
    fillPaged(list, items, draw, size, from + size);
    last.nextElementSibling.querySelector("button").focus();
  };
  const more = html(
    "li",
    {},
    button({ class: "more", onclick }, `${left.toLocaleString("en")} more`),
  );
  list.append(more);
}
