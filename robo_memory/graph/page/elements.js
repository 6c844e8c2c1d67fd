// Builds elements. Stored text enters the page only here, and only as text nodes.

const byId = (id) => document.getElementById(id);

// Control characters, and those that reorder or hide text.
const UNSEEN =
  /[\0-\x08\x0b-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ufeff\u{e0000}-\u{e007f}]/gu;

function visible(text) {
  return String(text).replace(UNSEEN, (each) => `\\u{${each.codePointAt(0).toString(16)}}`);
}

/** `name` is "tag.class.class". Children that are absent or false are left out. */
function element(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const made = document.createElement(tag);
  if (classes.length) made.className = classes.join(" ");
  for (const child of children.flat(2)) {
    if (child || child === 0) made.append(child instanceof Node ? child : visible(child));
  }
  return made;
}

function button(name, action, ...children) {
  const made = element(`button${name}`, ...children);
  made.addEventListener("click", action);
  return made;
}

const spaced = (name) => name.replaceAll("_", " ");
const numeral = new Intl.NumberFormat("en").format;
const counted = (count, one, many = `${one}s`) => `${numeral(count)} ${count === 1 ? one : many}`;
const day = (time) => time.slice(0, 10);
const minute = (time) => `${day(time)} ${time.slice(11, 16)}`;

const classesOf = (status, doubt) => toneOf(status) + (doubt ? `.${doubt}` : "");
const mark = (status, doubt) => element(`i.mark.${classesOf(status, doubt)}`);
const badge = ({ status, doubt }) =>
  element(
    `span.badge.${classesOf(status, doubt)}`,
    mark(status, doubt),
    spaced(status) + (doubt ? `: ${doubt}` : ""),
  );

/** Makes an element stand for a memory: a click opens it, and links end at it. */
function standingFor(memory, made) {
  made.dataset.id = memory.id;
  return made;
}

/** Puts an element among those that the arrow keys reach. */
function stop(made) {
  made.classList.add("stop");
  made.tabIndex = -1;
  return made;
}
