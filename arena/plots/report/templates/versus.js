// The head-to-head view, and its rings on the hull.
const MOST_GROUPS = 12;
const NEAR_PIXELS = 10;
const { meetings } = data;
const seatCount = meetings.players.length;
const pairingCount = meetings.entrants.length / seatCount;
const seatsOf = (pairing) => meetings.entrants.slice(pairing * seatCount, (pairing + 1) * seatCount);
const scoreOf = (pairing, seat) => meetings.scores[pairing * seatCount + seat];

function table(caption, header, rows) {
  const line = (tag, cells) =>
    make("tr", "", ...cells.map((cell, at) => (cell instanceof Node ? cell : make(tag, at ? "" : "text", cell))));
  const body = make("tbody", "", ...rows.map((row) => line("td", row)));
  return make("table", "", make("caption", "note", caption), make("thead", "", line("th", header)), body);
}

function scoreTable(pairing, seats) {
  const seated = (cell) => (meetings.mirrored ? [] : [cell]);
  const rows = seats.map((seat) => [
    data.names[seatsOf(pairing)[seat]],
    ...seated(meetings.players[seat]),
    scoreOf(pairing, seat).toFixed(meetings.decimals),
    percent(meetings.wins[pairing * seatCount + seat]),
  ]);
  return table("Result", ["", ...seated("Seat"), "Payoff a turn", "Matches won"], rows);
}

function outcomeTable(pairing, [down, across]) {
  const [height, width] = meetings.actions.map((own) => own.length);
  const rows = meetings.actions[down].map((action, row) => [
    action,
    ...meetings.actions[across].map((_, column) => {
      const joint = down === 0 ? row * width + column : column * width + row;
      const share = meetings.outcomes[pairing * height * width + joint];
      const cell = make("td", "", percent(share));
      cell.style.background = `color-mix(in srgb, var(--sky) ${100 * share}%, white)`;
      return cell;
    }),
  ]);
  const [side, top] = [down, across].map((seat) => data.names[seatsOf(pairing)[seat]]);
  return table(`Share of turns: ${side} down, ${top} across`, ["", ...meetings.actions[across]], rows);
}

// Each pairing that holds both, with its seats in the order first, second, the rest.
function meetingsOf(first, second) {
  const found = [];
  for (let pairing = 0; pairing < pairingCount; pairing++) {
    const seats = seatsOf(pairing);
    const mine = seats.indexOf(first);
    const theirs = seats.findIndex((entrant, seat) => entrant === second && seat !== mine);
    if (mine >= 0 && theirs >= 0) found.push({ pairing, seats: [...new Set([mine, theirs, ...seats.keys()])] });
  }
  return found;
}

function onHull(pairing, [first, second]) {
  const [a, b, c, d] = data.hull;
  return [a * scoreOf(pairing, first) + b, c * scoreOf(pairing, second) + d];
}

function compare(first, second) {
  [byId("first").value, byId("second").value] = [first, second];
  const found = meetingsOf(first, second);
  const shown = found.slice(0, MOST_GROUPS);
  const views = shown.map(({ pairing, seats }) =>
    make("div", "meeting", scoreTable(pairing, seats), meetings.outcomes ? outcomeTable(pairing, seats) : ""),
  );
  if (!found.length) views.push(meetings.complete ? "These two never met." : "This page holds no match of these two.");
  if (found.length > shown.length) views.unshift(`${shown.length} of the ${found.length} groups that hold both:`);
  byId("meetings").replaceChildren(...views);

  const rings = shown.map(({ pairing, seats }) => {
    const ring = make("span", "");
    const place = onHull(pairing, meetings.mirrored && seatCount === 2 ? seats : [0, 1]);
    [ring.style.left, ring.style.top] = place.map((share) => `${100 * share}%`);
    return ring;
  });
  byId("rings").replaceChildren(...rings);

  const cards = [...new Set([first, second])].map((entrant) => byId(`entrant-${entrant}`).cloneNode(true));
  for (const card of cards) {
    card.removeAttribute("id");
    card.hidden = false;
    if (!card.classList.contains("large")) card.querySelector("details")?.setAttribute("open", "");
  }
  byId("rivals").replaceChildren(...cards);
}

function nearestMatch(x, y) {
  const { width, height } = byId("hull-frame").getBoundingClientRect();
  const orders = meetings.mirrored && seatCount === 2 ? [[0, 1], [1, 0]] : [[0, 1]];
  let best = { distance: NEAR_PIXELS };
  for (let pairing = 0; pairing < pairingCount; pairing++) {
    for (const seats of orders) {
      const [left, top] = onHull(pairing, seats);
      const distance = Math.hypot((left - x) * width, (top - y) * height);
      if (distance < best.distance) best = { distance, pairing, seats };
    }
  }
  if (!best.seats) return null;
  const pair = best.seats.map((seat) => seatsOf(best.pairing)[seat]);
  const scores = best.seats.map((seat) => scoreOf(best.pairing, seat).toFixed(meetings.decimals));
  return { pair, text: pair.map((entrant, at) => `${data.names[entrant]}: ${scores[at]}`).join("\n") };
}

if (byId("versus")) {
  for (const select of [byId("first"), byId("second")]) {
    data.rosters.forEach((roster, side) => {
      const group = Object.assign(make("optgroup", ""), { label: data.sides[side] ?? "Best first" });
      group.append(...roster.map((entrant) => new Option(data.names[entrant], entrant)));
      select.append(group);
    });
    select.onchange = () => compare(Number(byId("first").value), Number(byId("second").value));
  }
  // Pairings come best first, so this is the best two who met.
  let opening = 0;
  while (opening < pairingCount - 1 && seatsOf(opening)[0] === seatsOf(opening)[1]) opening++;
  const everyone = data.rosters.flat();
  const pair = pairingCount ? seatsOf(opening).slice(0, 2) : [everyone[0], everyone.at(-1)];
  compare(...pair.sort((a, b) => everyone.indexOf(a) - everyone.indexOf(b)));
  pointable(byId("hull-frame"), nearestMatch);
}
