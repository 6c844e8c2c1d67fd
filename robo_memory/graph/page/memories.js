// The data, and what the filters leave of it.

const graph = JSON.parse(document.getElementById("data").textContent);
const memories = new Map(graph.memories.map((memory) => [memory.id, memory]));

const LIVE = ["needs_review", "provisional", "active"];
const toneOf = (status) => (LIVE.includes(status) ? status : "retired");
const DOUBTS = ["refuted", "suspect", "nearby"];
const urgency = ({ status, doubt }) =>
  [...DOUBTS, ...LIVE, "retired"].indexOf(doubt ?? toneOf(status));
const byUrgency = (a, b) => urgency(a) - urgency(b) || a.id - b.id;
const compareText = new Intl.Collator("en", { numeric: true }).compare;

// No path starts with a slash, so no folder has this name.
const UNANCHORED = "/";
const TRAITS = {
  "With evidence": (memory) => memory.evidence.length > 0,
  "Without evidence": (memory) => memory.evidence.length === 0,
  "With links": (memory) => memory.links.length > 0,
  "Code changed": (memory) => memory.changes.length > 0,
  "In conflict": (memory) => memory.labels.includes("conflict"),
  "Private or scratch": (memory) => Boolean(memory.private || memory.expires_at),
};

for (const memory of graph.memories) {
  memory.links = [];
  memory.places = placesOf(memory);
  memory.words = wordsOf(memory);
}
for (const link of graph.links) {
  for (const end of [link.from, link.to]) memories.get(end).links.push(link);
}
const mostUrgentFirst = graph.memories.toSorted(byUrgency);

/** One for each file. `steps` are its folders and then its name, which is "" for a whole folder. */
function placesOf(memory) {
  const places = new Map();
  for (const { folder, file, part } of memory.paths.length ? memory.paths : memory.about_places) {
    const steps = [...(folder.match(/[^/]+\//g) ?? []), file];
    if (!places.has(folder + file)) places.set(folder + file, { memory, steps, parts: [] });
    if (part) places.get(folder + file).parts.push(part);
  }
  return places.size ? [...places.values()] : [{ memory, steps: [UNANCHORED], parts: [] }];
}

function wordsOf(memory) {
  return [
    `#${memory.id}`,
    memory.uid,
    memory.statement,
    memory.why_it_matters,
    memory.assumptions,
    memory.details,
    memory.type,
    memory.created_by,
    ...memory.tags,
    ...memory.about,
    ...memory.paths.flatMap((anchor) => [anchor.path, anchor.moved_to]),
    ...memory.evidence.map((item) => item.description),
  ]
    .join("\n")
    .toLowerCase();
}

const isWithin = (place, steps) => steps.every((step, depth) => place.steps[depth] === step);

/** By every filter but the status, whose buttons show how many each would leave. */
function matching({ query, doubt, type, tag, trait, steps }) {
  const terms = query.toLowerCase().split(/\s+/).filter(Boolean);
  const has = (memory, term) =>
    /^#\d+$/.test(term) ? term === `#${memory.id}` : memory.words.includes(term);
  return mostUrgentFirst.filter(
    (memory) =>
      (!doubt || memory.doubt === doubt) &&
      (!type || memory.type === type) &&
      (!tag || memory.tags.includes(tag)) &&
      (!trait || TRAITS[trait](memory)) &&
      memory.places.some((place) => isWithin(place, steps)) &&
      terms.every((term) => has(memory, term)),
  );
}

/** The folders and files below `steps`. Each node has all the places below it. */
function treeOf(shown, steps) {
  const nodeAt = (steps) => ({ steps, children: new Map(), places: [] });
  const root = nodeAt(steps);
  for (const place of shown.flatMap((memory) => memory.places)) {
    if (!isWithin(place, steps)) continue;
    let node = root;
    node.places.push(place);
    for (const step of place.steps.slice(steps.length)) {
      if (!node.children.has(step)) node.children.set(step, nodeAt([...node.steps, step]));
      node = node.children.get(step);
      node.places.push(place);
    }
  }
  return root;
}

function nameOf(steps) {
  return steps[0] === UNANCHORED ? "No anchor" : steps.join("") || "whole folder";
}

/** A `supersedes` link runs from the old memory to its replacement. */
function linkWords(link) {
  return link.link_type === "supersedes" ? "superseded by" : spaced(link.link_type);
}
