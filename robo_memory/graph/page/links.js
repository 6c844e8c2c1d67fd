// Draws links as arrows between the cards or marks that are on the stage.

const MOST_NAMED_LINKS = 12;

function shape(tag, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

/** `ends` has an element for each memory id. A link with an end elsewhere is left to the panel. */
function drawLinks(name, links, ends) {
  const stage = byId("stage");
  const origin = stage.getBoundingClientRect();
  const boxOf = (id) => {
    const { x, y, width, height } = ends.get(id).getBoundingClientRect();
    return { x: x - origin.x + width / 2, y: y - origin.y + height / 2, width, height };
  };
  const layer = shape("svg", { class: `arrows ${name}`, "aria-hidden": "true" });
  const drawn = links.filter((link) => ends.has(link.from) && ends.has(link.to));
  const isNamed = name === "near" && drawn.length <= MOST_NAMED_LINKS;
  for (const link of drawn) layer.append(arrow(link, boxOf(link.from), boxOf(link.to), isNamed));
  stage.querySelector(`.arrows.${name}`)?.remove();
  stage.append(layer);
}

function arrow(link, from, to, isNamed) {
  const [start, bend, bendBack, end] = route(from, to);
  const angle = Math.atan2(end.y - bendBack.y, end.x - bendBack.x);
  const barb = (turn) =>
    `${end.x - 8 * Math.cos(angle + turn)},${end.y - 8 * Math.sin(angle + turn)}`;
  const at = ({ x, y }) => `${x},${y}`;
  const isOpposed = ["contradicts", "invalidates"].includes(link.link_type);
  const made = shape("g", { class: isOpposed ? "link opposed" : "link" });
  made.append(
    shape("path", { d: `M${at(start)} C${at(bend)} ${at(bendBack)} ${at(end)}` }),
    shape("circle", { cx: start.x, cy: start.y, r: 3 }),
    shape("polygon", { points: `${at(end)} ${barb(0.45)} ${barb(-0.45)}` }),
  );
  if (isNamed) {
    const middle = (axis) => (start[axis] + end[axis] + 3 * (bend[axis] + bendBack[axis])) / 8;
    const words = shape("text", { x: middle("x"), y: middle("y") - 5 });
    words.textContent = visible(linkWords(link));
    made.append(words);
  }
  return made;
}

/** From side to side. Within one column it loops out to the right, clear of the text between. */
function route(from, to) {
  const isStacked = Math.abs(to.x - from.x) < (from.width + to.width) / 2;
  const leaving = isStacked || to.x > from.x ? 1 : -1;
  const arriving = isStacked ? 1 : -leaving;
  const start = { x: from.x + (leaving * from.width) / 2, y: from.y };
  const end = { x: to.x + (arriving * to.width) / 2, y: to.y };
  const reach = isStacked ? 26 : Math.max(18, Math.abs(end.x - start.x) / 2);
  // A long level line would seem to join each card that it passes.
  const sag = !isStacked && Math.abs(end.y - start.y) < from.height ? Math.min(70, reach / 3) : 0;
  const bendAt = ({ x, y }, side) => ({ x: x + side * reach, y: y + sag });
  return [start, bendAt(start, leaving), bendAt(end, arriving), end];
}
