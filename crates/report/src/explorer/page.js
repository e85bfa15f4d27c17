
// Plays through the game that the page holds.

const byId = (id) => document.getElementById(id);
const facts = JSON.parse(byId("facts").textContent);
// A row is [mover, value, distance, looks, notes, [move, child, move, child, ...]].
const rows = JSON.parse(byId("positions").textContent);
const { sides, colours } = facts.cast;
facts.hasSwap = facts.notes.some(([, , isSwapped]) => isSwapped);

// The moves made. Those past `played` have been undone, and can be redone.
let line = [];
let played = 0;
// The places picked so far for a move of several.
let picked = [];
let showsValues = true;
let board;
let zoom = null;

const rowAt = (ply) => (ply === 0 ? 0 : line[ply - 1].child);

// How often each row has stood, up to `ply` and in the opening.
function timesStood(ply) {
  const times = new Map();
  for (const row of [...facts.earlier, 0, ...line.slice(0, ply).map((move) => move.child)]) {
    times.set(row, (times.get(row) ?? 0) + 1);
  }
  return times;
}

// The position after `ply` moves, with its legal moves valued for the player who makes them.
function positionAt(ply) {
  const [mover, value, distance, codes, note, children] = rows[rowAt(ply)];
  const times = facts.repetitions ? timesStood(ply) : new Map();
  const isRepeated = children.length > 0 && times.get(rowAt(ply)) >= facts.repetitions;
  const moves = [];
  for (let at = 0; at < children.length && !isRepeated; at += 2) {
    const [[name, view], child] = [facts.moves[children[at]], children[at + 1]];
    const [next, childValue, childDistance, , , replies] = rows[child];
    const own = next === mover ? childValue : -childValue;
    const plies = childDistance === 0 && replies.length ? 0 : childDistance + 1;
    const repeats = times.get(child) + 1 >= facts.repetitions;
    const isBest = !repeats && own === value && (plies === distance || distance === 0);
    moves.push({ ...view, name, child, own, plies, isBest, repeats });
  }
  const looks = Array.from(codes, (code) => facts.cast.looks[code.codePointAt(0) - facts.firstLook]);
  const [notes, decisive, isSwapped, ending] = facts.notes[note];
  const hasRecurred = line.slice(0, ply).some((move) => times.get(move.child) > 1);
  return { mover, value, distance, looks, notes, decisive, isSwapped, ending, isRepeated, hasRecurred, moves };
}

const goesThrough = (move, places) =>
  places.every((place, at) => (move.is_unordered ? move.places.includes(place) : move.places[at] === place)) &&
  (!move.is_unordered || new Set(places).size === places.length);

// What is shown of each move: with values the best come first, and without them nothing tells.
function shown(moves) {
  if (!showsValues) return moves.map((move) => ({ ...move, isBest: false }));
  const haste = (a, b) => (a.own < 0 ? b.plies - a.plies : a.plies - b.plies);
  const sorted = moves.toSorted((a, b) => a.repeats - b.repeats || b.own - a.own || haste(a, b));
  const worth = ({ own, plies }) => ({
    value: signed(own),
    distance: plies ? `in ${plies}` : "",
    colour: css(own > 0 ? colours.win : own < 0 ? colours.loss : colours.draw),
  });
  // The page's values know nothing of its history, so a move that repetition ends has none.
  return sorted.map((move) => ({ ...move, ...(move.repeats ? {} : worth(move)) }));
}

// The dominoes on the board: moves that filled neighbouring cells, which no later move has touched.
function tilesOn(looks) {
  const made = [...facts.opening.map(([, view]) => view), ...line.slice(0, played)];
  const isWhole = (move, at) =>
    move.places.every((place) => looks[place] === looks[move.places[0]]) &&
    !made.slice(at + 1).some((later) => later.places.some((place) => move.places.includes(place)));
  return hasTiles ? made.filter((move, at) => move.is_unordered && isWhole(move, at)).map((move) => move.places) : [];
}

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function moveButton(move) {
  const worth = move.value ? `${move.value} ${move.distance}` : move.repeats ? "ends by repetition" : "";
  const button = element("button", element("b", move.name), element("span", worth));
  button.dataset.move = move.name;
  button.classList.toggle("best", move.isBest);
  button.style.background = move.colour ?? "";
  onSingleClick(button, () => play(move.name));
  return button;
}

function sideEntry(player, side, isToMove) {
  const entry = element("span");
  if (side.sprite.parts.length) addSprite(addShape(entry, "svg", { viewBox: "-11 -11 22 22" }), side.sprite, 10);
  entry.append(sideWords(facts, player, side));
  entry.classList.toggle("to-move", isToMove);
  return entry;
}

function keyEntry([name, fill, edge]) {
  const swatch = element("i");
  swatch.style.background = fill ?? "";
  if (edge) swatch.style.border = `2px solid ${edge}`;
  return element("span", swatch, name);
}

function renderKey({ looks, decisive }, last) {
  const values = ["win", "draw", "loss"].map((name) => [name, css(colours[name])]);
  const entries = showsValues ? [...values, ["best", null, INK]] : [];
  sides.forEach((side, player) => {
    const isHeld = looks.some((look) => look.territory === player);
    if (isHeld) entries.push([`${side.name}'s territory`, css(side.territory), css(side.stone)]);
  });
  if (last.length) entries.push(["last move", null, LAST_MOVE]);
  if (decisive.length) entries.push(["deciding line", css(colours.line)]);
  byId("key").replaceChildren(...entries.map(keyEntry));
}

function render() {
  const position = positionAt(played);
  const moves = shown(position.moves.filter((move) => goesThrough(move, picked)));
  const offers = new Map();
  for (const move of moves.toReversed()) {
    const next = move.is_unordered ? move.places : move.places.slice(picked.length, picked.length + 1);
    next.filter((place) => goesThrough(move, [...picked, place])).forEach((place) => offers.set(place, move));
  }
  const last = (played ? line[played - 1] : facts.opening.at(-1)?.[1])?.places ?? [];
  const lanes = new Set([...offers.keys()].map((place) => facts.lanes?.[place]));
  const inLane = (facts.lanes ?? []).flatMap((lane, place) => (lanes.has(lane) ? [place] : []));
  const marked = { last, picked, decisive: position.decisive, "in-lane": inLane };
  board.draw(position.looks, offers, marked, tilesOn(position.looks));
  renderKey(position, last);

  const list = byId("moves");
  const listHadFocus = list.contains(document.activeElement);
  list.replaceChildren(...moves.map(moveButton));
  if (listHadFocus) (list.firstChild ?? byId("undo")).focus({ preventScroll: true });
  const placeless = byId("placeless");
  const placelessHadFocus = placeless.contains(document.activeElement);
  placeless.replaceChildren(...moves.filter((move) => !placeless.hidden && !move.places.length).map(moveButton));
  if (placelessHadFocus) (placeless.firstChild ?? board.places.find((place) => place.tabIndex === 0)).focus();
  const isToMove = (player) => player === position.mover && position.moves.length > 0;
  const seats = [0, 1].map((player) => sideEntry(player, sides[player ^ position.isSwapped], isToMove(player)));
  byId("sides").replaceChildren(...seats);
  const caveat = position.hasRecurred && showsValues ? ["The values do not count the repetitions made on this page."] : [];
  const names = [...facts.opening.map(([name]) => name), ...line.slice(0, played).map((move) => move.name)];
  const texts = {
    event: played ? eventWords(facts, line[played - 1], positionAt(played - 1), position) : "",
    status: statusWords(facts, position, showsValues),
    prompt: promptWords(moves, picked, offers.size > 0),
    notes: [...position.notes, ...caveat].join("\n"),
    line: names.map(quotedMove).join(" "),
  };
  texts.command = commandWords(facts, texts.line);
  for (const [id, text] of Object.entries(texts)) byId(id).textContent = text;
  byId("hide").setAttribute("aria-pressed", !showsValues);
  // These stay focusable when they have nothing to do, so the keyboard never loses its place.
  const idle = { undo: !played, restart: !played, redo: played === line.length, best: !moves.length };
  Object.assign(idle, { closer: zoom === facts.levels.length - 1, further: zoom === fittingZoom().level });
  for (const [id, isIdle] of Object.entries(idle)) byId(id).setAttribute("aria-disabled", isIdle);
}

// Takes `place` as the next of a move, or else as the first of another, or else lets go.
function pick(place) {
  const { moves } = positionAt(played);
  const through = (places) => moves.filter((move) => goesThrough(move, places));
  // Where moves name a column or a row, any of its places stands for the one that can be played.
  const inLane = (other) => facts.lanes?.[other] === facts.lanes?.[place] && through([...picked, other]).length;
  if (facts.lanes && !inLane(place)) place = [...facts.lanes.keys()].find(inLane) ?? place;
  const afresh = picked.includes(place) ? [] : [[place]];
  picked = [[...picked, place], ...afresh].find((places) => through(places).length) ?? [];
  const [only, other] = through(picked);
  if (picked.length && !other && only.places.length === picked.length) play(only.name);
  else render();
}

// Adds the move with this name to the line, if it is legal.
function advance(name) {
  const move = positionAt(played).moves.find((legal) => legal.name === name);
  if (move && line[played]?.name !== name) line = [...line.slice(0, played), move];
  if (move) played += 1;
  return move;
}

function play(name) {
  if (advance(name)) goTo(played);
}

// The address holds the game, so a reload keeps it and a link shares it.
function goTo(ply) {
  played = Math.max(0, Math.min(ply, line.length));
  picked = [];
  render();
  const state = new URLSearchParams(line.slice(0, played).map((move) => ["move", move.name]));
  if (!showsValues) state.append("hide", "values");
  history.replaceState(null, "", `#${state}`);
}

// The closest level at which the whole board fits the screen, and its pixels to a unit.
function fittingZoom() {
  const scale = ({ size }) => Math.min(3.2, byId("scroller").offsetWidth / size[0], (0.68 * innerHeight) / size[1]);
  const level = Math.max(0, facts.levels.findLastIndex((each) => scale(each) >= LEGIBLE_SCALE));
  const { size, leastPixels = 0 } = facts.levels[level];
  return { level, scale: Math.max(scale(facts.levels[level]), leastPixels / size[0]) };
}

// Draws the board at another level of zoom, about the middle of what is in view.
function zoomTo(wanted) {
  const [svg, scroller, fitting] = [byId("board"), byId("scroller"), fittingZoom()];
  const middle = [
    (scroller.scrollLeft + scroller.clientWidth / 2) / scroller.scrollWidth,
    (scroller.scrollTop + scroller.clientHeight / 2) / scroller.scrollHeight,
  ];
  const level = Math.max(fitting.level, Math.min(wanted, facts.levels.length - 1));
  const { size, unnamed } = facts.levels[level];
  if (level !== zoom) board = new Board(svg, facts, facts.levels[level], pick);
  zoom = level;
  svg.style.width = `${Math.floor(fitting.scale * size[0])}px`;
  scroller.scrollLeft = middle[0] * scroller.scrollWidth - scroller.clientWidth / 2;
  scroller.scrollTop = middle[1] * scroller.scrollHeight - scroller.clientHeight / 2;
  byId("zoom").hidden = fitting.level === facts.levels.length - 1 && !unnamed;
  byId("unnamed").textContent = unnamed ? `${counted(unnamed, "name has", "names have")} no room here.` : "";
}

function restore() {
  const state = new URLSearchParams(location.hash.slice(1));
  [line, played, picked, showsValues] = [[], 0, [], !state.has("hide")];
  state.getAll("move").every(advance);
  render();
}

const actions = {
  undo: () => goTo(played - 1),
  redo: () => goTo(played + 1),
  restart: () => goTo(0),
  best: () => play((positionAt(played).moves.find((move) => move.isBest) ?? shown(positionAt(played).moves)[0])?.name),
  hide: () => {
    showsValues = !showsValues;
    goTo(played);
  },
  drop: () => goTo(played),
  closer: () => {
    zoomTo(zoom + 1);
    render();
  },
  further: () => {
    zoomTo(zoom - 1);
    render();
  },
};
const shortcuts = { u: "undo", backspace: "undo", r: "redo", s: "restart", b: "best", h: "hide", escape: "drop" };
Object.assign(shortcuts, { "+": "closer", "=": "closer", "-": "further" });

for (const [id, action] of Object.entries(actions)) byId(id)?.addEventListener("click", action);
document.addEventListener("keydown", (event) => {
  const action = actions[shortcuts[event.key.toLowerCase()]];
  if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  action();
});
window.addEventListener("hashchange", restore);
window.addEventListener("resize", () => {
  zoomTo(zoom);
  render();
});
byId("summary").textContent = facts.summary;
byId("placeless").hidden = !facts.names.length || facts.moves.every(([, view]) => view.places.length);
zoomTo(0);
// Stones that are laid apart in some moves, as in Connect6, make no dominoes when they touch.
const touches = (places, place) => places.some((other) => other !== place && board.areNeighbours(place, other));
const hasTiles = facts.moves.every(([, { is_unordered, places }]) => !is_unordered || places.every((at) => touches(places, at)));
restore();
