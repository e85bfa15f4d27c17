// Draws the board, in the units that figures use.

const INK = "#1a1a1a";
const LAST_MOVE = "#d01c1c";
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
// Smaller text could not be read on a phone. The list of moves has every value.
const LEAST_TEXT = 5;
// The pixels to a unit at which a name on a map takes 11.
const LEGIBLE_SCALE = 1.57;

const css = (colour) => (colour ? `rgb(${colour.slice(0, 3).join(", ")})` : "none");
const pointList = (points, scale = 1) => points.map(([x, y]) => `${x * scale},${y * scale}`).join(" ");

function addShape(parent, tag, attributes) {
  const shape = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  return parent.appendChild(shape);
}

function addSprite(parent, sprite, radius) {
  for (const part of sprite.parts) {
    const paint = { fill: css(part.fill), stroke: css(part.edge), "stroke-width": part.width * radius };
    const shape = part.points.length ? (part.fill ? "polygon" : "polyline") : "circle";
    const size = part.points.length ? { points: pointList(part.points, radius) } : { r: part.radius * radius };
    addShape(parent, shape, { class: "token", ...size, ...paint });
  }
}

// The second click of a double click would play on in the next position.
const onSingleClick = (element, action) =>
  element.addEventListener("click", (event) => event.detail > 1 || action());

// On a graph a stone leaves a rim of its place, which shows the colours and marks.
const STONE_ON_GRAPH = 0.68;

class Board {
  // `level` is the board's outline at one level of zoom.
  constructor(svg, facts, level, pick) {
    this.facts = facts;
    const plain = { lines: [], dots: [], outlines: [], shaded: [] };
    this.level = { corners: [], borders: [], texts: [], links: [], names: [], dressing: plain, ...level };
    const { size, discs, links, borders, texts, names, dressing } = this.level;
    svg.replaceChildren();
    svg.setAttribute("viewBox", `0 0 ${size[0]} ${size[1]}`);
    if (discs.length === 0) svg.style.display = "none";

    for (const [owner, border] of borders) {
      const [points, stroke] = [pointList(border), css(facts.cast.sides[owner].stone)];
      addShape(svg, "polyline", { points, stroke: INK, "stroke-width": 8.4 });
      addShape(svg, "polyline", { points, stroke, "stroke-width": 7.2, "data-owner": owner });
    }
    for (const ends of links) {
      addShape(svg, "polyline", { points: pointList(ends.map((end) => discs[end][0])), class: "link" });
    }
    for (const ends of dressing.lines) addShape(svg, "polyline", { points: pointList(ends), class: "link" });
    for (const [cx, cy] of dressing.dots) addShape(svg, "circle", { cx, cy, r: 3, fill: INK });

    this.places = discs.map(([[x, y]], index) => {
      const attributes = { class: "place", role: "button", transform: `translate(${x} ${y})` };
      const place = addShape(svg, "g", { ...attributes, "data-name": facts.names[index] });
      onSingleClick(place, () => pick(index));
      place.addEventListener("focus", () => this.makeTabStop(index));
      place.addEventListener("keydown", (event) => {
        if (event.altKey || event.ctrlKey || event.metaKey) return;
        if (event.key === "Enter" || event.key === " ") pick(index);
        else if (event.key in ARROWS) this.places[this.towards(index, ARROWS[event.key])].focus();
        else return;
        event.preventDefault();
      });
      return place;
    });
    for (const ends of dressing.outlines) addShape(svg, "polyline", { points: pointList(ends), class: "region" });
    this.tiles = addShape(svg, "g", {});
    for (const [[x, y], text] of texts) addShape(svg, "text", { class: "name", x, y }).textContent = text;
    // Where a value is too long for its place, it goes under the place's name.
    this.values = new Map();
    for (const { place, lines, valueAt, leader } of names) {
      const label = addShape(svg, "g", { "data-label": facts.names[place] });
      if (leader) addShape(label, "polyline", { points: pointList(leader), class: "leader" });
      for (const [[x, y], text] of lines) addShape(label, "text", { class: "name", x, y }).textContent = text;
      if (valueAt) this.values.set(place, addShape(label, "text", { class: "value", x: valueAt[0], y: valueAt[1] }));
    }
    this.makeTabStop(0);
  }

  // The board is one stop for the Tab key, and the arrow keys move within it.
  makeTabStop(index) {
    this.places.forEach((place, at) => place.setAttribute("tabindex", at === index ? 0 : -1));
  }

  // The nearest place in a direction, or `from` if there is none. Of two hexagons that are equally
  // near, the one of the same column is taken.
  towards(from, [right, down]) {
    const { discs } = this.level;
    let [nearest, least] = [from, Infinity];
    discs.forEach(([[x, y]], index) => {
      const [dx, dy] = [x - discs[from][0][0], y - discs[from][0][1]];
      const ahead = dx * right + dy * down;
      const cost = ahead + 1.5 * Math.abs(dx * down + dy * right) - 0.01 * dx * down;
      const isThere = this.places[index].style.display !== "none";
      if (isThere && ahead > 0.01 && cost < least) [nearest, least] = [index, cost];
    });
    return nearest;
  }

  addOutline(place, radius, attributes) {
    const { corners, dressing } = this.level;
    if (corners.length === 0 || dressing.isBare) addShape(place, "circle", { r: radius, ...attributes });
    else addShape(place, "polygon", { points: pointList(corners, 2 * radius), ...attributes });
  }

  // `offers` has the best move through each place that can be picked next, and `marked` lists the
  // places of each class: last, picked, decisive and in-lane. `tiles` has the places of each domino.
  draw(looks, offers, marked, tiles) {
    this.places.forEach((place, index) => {
      for (const [name, all] of Object.entries(marked)) place.classList.toggle(name, all.includes(index));
      this.drawPlace(place, index, looks[index], offers.get(index));
    });
    this.tiles.replaceChildren();
    for (const places of tiles) this.drawTile(places, looks[places[0]].sprite);
  }

  areNeighbours(one, other) {
    const [[a, radius], [b]] = [this.level.discs[one], this.level.discs[other]];
    return !this.level.isMap && Math.hypot(a[0] - b[0], a[1] - b[1]) < 2.1 * radius;
  }

  // One piece over all its cells: an edge, and then a face.
  drawTile(places, { parts: [part], text }) {
    if (!part?.fill || text) return;
    const { discs } = this.level;
    const pairs = places.flatMap((a) => places.filter((b) => a < b && this.areNeighbours(a, b)).map((b) => [a, b]));
    const d = pairs.map((ends) => `M${pointList(ends.map((end) => discs[end][0]))}`).join("");
    const width = 1.6 * discs[places[0]][1];
    addShape(this.tiles, "path", { d, class: "tile", stroke: INK, "stroke-width": width + 1 });
    addShape(this.tiles, "path", { d, class: "tile", stroke: css(part.fill), "stroke-width": width - 0.6 });
  }

  drawPlace(place, index, { owner, territory, isMissing, sprite }, move) {
    const { sides, colours } = this.facts.cast;
    const [name, radius] = [this.facts.names[index], this.level.discs[index][1]];
    const holder = sides[territory];
    place.style.display = isMissing ? "none" : "";
    place.replaceChildren();
    const decisive = place.classList.contains("decisive") ? colours.line : null;
    const { isBare, shaded } = this.level.dressing;
    const colour = decisive ?? holder?.territory ?? (shaded.includes(index) ? colours.shade : null);
    const fill = move?.colour ?? css(colour ?? colours.empty);
    this.addOutline(place, radius, { class: isBare && !move?.colour && !colour ? "ground bare" : "ground", fill });
    const isRimmed = this.level.isMap && !holder;
    addSprite(place, sprite, isRimmed ? STONE_ON_GRAPH * radius : radius);
    if (holder && owner === null) {
      this.addOutline(place, radius - 1, { class: "territory", stroke: css(holder.stone) });
    }
    this.addOutline(place, radius - 0.8, { class: "mark" });
    this.addOutline(place, this.level.isMap ? radius + 1 : radius - (holder ? 2.6 : 1.2), { class: "ring" });

    const isFree = !sprite.text && sprite.parts.length === 0;
    let lines = [sprite.text];
    const outside = this.values.get(index);
    if (outside) outside.textContent = move?.value ?? "";
    else if (move?.value && isFree) lines = [move.value, radius > 12 && move.distance];
    else if (move?.value) lines.push(this.facts.hasPits ? `${move.value} ${move.distance}` : move.value);
    if (move && !move.value) {
      const cy = sprite.text ? 0.55 * radius : 0;
      addShape(place, "circle", { class: "target", cy, r: 0.17 * radius, "stroke-width": 0.07 * radius });
    }
    lines.filter(Boolean).forEach((line, row, shown) => {
      const y = shown.length === 1 ? 0 : radius * [-0.2, 0.4][row];
      const size = Math.min(Math.max(radius * [0.6, 0.38][row], row ? 0 : 6.5), (2.9 * radius) / line.length);
      if (size < LEAST_TEXT && radius <= 12) return;
      const fill = sprite.ink ? css(sprite.ink) : INK;
      addShape(place, "text", { y, fill, "font-size": size }).textContent = line;
    });

    place.classList.toggle("best", Boolean(move?.isBest));
    if (move?.places.length === 1) place.dataset.move = move.name;
    else delete place.dataset.move;
    const held = owner === null && holder && `${holder.name}'s territory`;
    const facts = [sides[owner]?.name, sprite.text, held, move?.value, move?.distance];
    const spoken = [name, ...new Set(facts), move?.isBest && "best"].filter(Boolean).join(", ");
    addShape(place, "title", {}).textContent = spoken;
    place.setAttribute("aria-disabled", !move);
  }
}
