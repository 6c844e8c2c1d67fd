// The keys. The stage is one stop for Tab, and the arrows move within it.

const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const SHORTCUTS = {
  "/": () => byId("search").select(),
  "?": () => byId("help").showModal(),
  m: () => update({ view: "map" }),
  t: () => update({ view: "table" }),
  d: () => switchTheme(),
  n: () => openNextFlagged(),
  c: () => byId("panel").querySelector(".copyable button")?.click(),
  Backspace: () => zoomOut(),
};

const stops = () => [...byId("stage").querySelectorAll(".stop")];
const currentStop = () => byId("stage").querySelector('.stop[tabindex="0"]');

function makeCurrent(target) {
  const previous = currentStop();
  if (previous) previous.tabIndex = -1;
  if (target) target.tabIndex = 0;
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || byId("help").open)
    return;
  const action = actionFor(event.key, event.target);
  if (!action) return;
  event.preventDefault();
  action();
}

function actionFor(key, target) {
  if (target === byId("search")) {
    return ["Enter", "ArrowDown"].includes(key)
      ? () => currentStop()?.focus()
      : key === "Escape" &&
          (() => {
            update({ query: "" });
            currentStop()?.focus();
          });
  }
  if (key === "Escape") return state.open ? closePanel : clearFilters;
  if (target.matches("select")) return null;
  if (target.matches(".stop")) {
    if (key in DIRECTIONS) return () => neighbour(target, DIRECTIONS[key])?.focus();
    if (key === "Home" || key === "End")
      return () =>
        stops()
          .at(key === "Home" ? 0 : -1)
          .focus();
    if (target.matches("tr") && ["Enter", " "].includes(key)) return () => target.click();
  }
  if (key in DIRECTIONS && target === document.body) return () => currentStop()?.focus();
  return SHORTCUTS[key];
}

/** The nearest stop in a direction. Straying sideways counts for more than distance. */
function neighbour(from, [across, down]) {
  const here = from.getBoundingClientRect();
  const apart = (a, b, low, high) => Math.max(0, a[low] - b[high], b[low] - a[high]);
  let [nearest, least] = [null, Infinity];
  for (const other of stops()) {
    const there = other.getBoundingClientRect();
    const ahead = (there.x - here.x) * across + (there.y - here.y) * down;
    const aside = across
      ? apart(here, there, "top", "bottom")
      : apart(here, there, "left", "right");
    if (ahead > 2 && ahead + 3 * aside < least) [nearest, least] = [other, ahead + 3 * aside];
  }
  return nearest;
}
