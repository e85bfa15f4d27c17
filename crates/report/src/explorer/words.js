
// What the page says of the game.

const signed = (value) => (value > 0 ? `+${value}` : value < 0 ? `−${-value}` : "0");
const counted = (count, one, many) => `${count} ${count === 1 ? one : many}`;
const quotedMove = (name) => (/[\s,;"]/.test(name) ? `"${name.replaceAll('"', '""')}"` : name);
const quotedForShell = (text) => (/^[\w:=,./+-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

// Where sides can be swapped, X and O name only the sides, and the players go by their numbers.
const playerName = (facts, player) => (facts.hasSwap ? `Player ${player + 1}` : facts.cast.sides[player].name);

function sideWords(facts, player, side) {
  const who = facts.hasSwap ? `${playerName(facts, player)} is ${side.name}` : side.name;
  return [who, side.pieces && `(${side.pieces})`, side.goal && `${facts.hasSwap ? "and " : ""}${side.goal}`]
    .filter(Boolean)
    .join(" ");
}

function promptWords(moves, picked, hasOffers) {
  const prompts = new Set(moves.map((move) => move.prompts[picked.length]).filter(Boolean));
  if (prompts.size) return `Pick ${[...prompts].join(", or ")}.`;
  return picked.length ? (hasOffers ? "Pick the next place." : "Choose the move in the list.") : "";
}

function statusWords(facts, { mover, value, distance, moves, ending, isRepeated }, showsValues) {
  if (isRepeated) return `The game is over: this position has stood ${facts.repetitions} times.`;
  const name = (player) => playerName(facts, player);
  const margin = facts.maxScore > 1 ? ` by ${Math.abs(value)}` : "";
  const result = value ? `${name(value > 0 ? mover : 1 - mover)} wins${margin}` : "a draw";
  if (moves.length === 0) return `The game is over${ending ? ` (${ending})` : ""}: ${result}.`;
  const mustPass = moves.length === 1 && moves[0].name === "pass";
  const turn = `${name(mover)} ${mustPass ? "must pass" : "to move"}.`;
  const when = distance ? `in ${counted(distance, "ply", "plies")}` : "by endless play";
  return showsValues ? `${turn} Value ${signed(value)}: ${result} ${when}.` : turn;
}

// What `move` did, from the position before it to the one after.
function eventWords(facts, move, before, after) {
  const name = playerName(facts, before.mover);
  if (move.name === "pass") return `${name} passes.`;
  if (move.name === "swap") return `${name} swaps, and takes over the opening.`;
  const deeds = [`${name} plays ${move.name}`];
  if (move.remark) deeds.push(move.remark);
  else {
    // A piece that is moved onto is captured, not turned.
    const own = before.mover ^ before.isSwapped;
    const theirs = (look) => look.owner === 1 - own;
    const isTurned = (look, at) =>
      theirs(before.looks[at]) && look.owner === own && !move.places.includes(at);
    const flips = after.looks.filter(isTurned).length;
    const taken = before.looks.filter(theirs).length - after.looks.filter(theirs).length - flips;
    if (taken > 0) deeds.push(`captures ${counted(taken, "piece", "pieces")}`);
    if (flips > 0) deeds.push(`turns over ${counted(flips, "piece", "pieces")}`);
  }
  const again = after.mover === before.mover && after.moves.length ? ` Extra turn: ${name} moves again.` : "";
  return `${deeds.join(deeds.length > 2 || move.remark?.includes(" and ") ? ", " : " and ")}.${again}`;
}

function commandWords(facts, played) {
  const words = ["plyscope analyze", quotedForShell(facts.game)];
  if (facts.start !== null) words.push(`--position=${quotedForShell(facts.start)}`);
  if (played) words.push(`--moves=${quotedForShell(played)}`);
  return words.join(" ");
}
