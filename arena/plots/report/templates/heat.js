// The heat map. It is a canvas because a large one has too many cells to be elements.
const CELL = { widest: 64, named: 13, numbered: 44, narrowest: 2 };
const LONGEST_NAME = 26;
const NAMED_ENTRANTS = 40;
const SLANT = Math.PI / 3;

function shortName(entrant) {
  const letters = [...data.names[entrant]];
  if (letters.length <= LONGEST_NAME) return letters.join("");
  return [...letters.slice(0, LONGEST_NAME - 9), "…", ...letters.slice(-8)].join("");
}

function drawHeatMap() {
  const { layers, colours, across } = data.heat;
  const layer = layers[byId("heat-layer").value];
  const [rows, columns] = [0, across].map((side) => data.rosters[side].slice(0, byId("heat-count").value));
  const valueAt = (row, column) => layer.cells[row * data.rosters[across].length + column];
  const spell = (value) => (layer.share ? percent(value) : value.toFixed(layer.decimals));
  const known = rows.flatMap((_, row) => columns.map((_, column) => valueAt(row, column))).filter((v) => v !== null);
  const [low, high] = layer.share ? [0, 1] : [Math.min, Math.max].map((f) => known.reduce((a, b) => f(a, b), known[0] ?? 0));
  [byId("heat-low").textContent, byId("heat-high").textContent] = [low, high].map(spell);

  const canvas = byId("heat-map");
  const pen = canvas.getContext("2d");
  const font = (pen.font = "12px system-ui, sans-serif");
  const [side, slanted] = [rows, columns].map((own) => Math.max(...own.map((e) => pen.measureText(shortName(e)).width)));
  const [left, top, right] = [side + 10, slanted * Math.sin(SLANT) + 16, slanted * Math.cos(SLANT) + 6].map(Math.ceil);
  const fit = (room, count) => Math.max(CELL.narrowest, Math.min(CELL.widest, Math.floor(room / count)));
  // On a narrow screen, a map whose columns can all be named scrolls rather than shrinks.
  const least = columns.length <= NAMED_ENTRANTS ? (CELL.named + 2) * columns.length : 600;
  const cellWidth = fit(Math.max(least, canvas.parentNode.clientWidth - left - right), columns.length);
  const cellHeight = Math.min(36, fit(760, rows.length));
  const [width, height] = [left + cellWidth * columns.length + right, top + cellHeight * rows.length + 6];
  [canvas.width, canvas.height, canvas.style.width] = [width * devicePixelRatio, height * devicePixelRatio, `${width}px`];
  pen.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(pen, { font, textBaseline: "middle", textAlign: "center" });

  rows.forEach((_, row) => columns.forEach((_, column) => {
    const value = valueAt(row, column);
    const shade = high > low ? (value - low) / (high - low) : 0.5;
    const [x, y] = [left + column * cellWidth, top + row * cellHeight];
    pen.fillStyle = value === null ? "{{ style.PALE }}" : `rgb(${colours[Math.round(shade * (colours.length - 1))]})`;
    pen.fillRect(x, y, cellWidth, cellHeight);
    if (value === null || cellWidth < CELL.numbered || cellHeight < CELL.named) return;
    pen.fillStyle = shade > 0.55 ? "{{ style.INK }}" : "white";
    pen.fillText(spell(value), x + cellWidth / 2, y + cellHeight / 2, cellWidth - 4);
  }));

  Object.assign(pen, { fillStyle: "{{ style.INK }}", textAlign: "right" });
  rows.forEach((entrant, row) => {
    if (row % Math.ceil(CELL.named / cellHeight)) return;
    pen.fillText(shortName(entrant), left - 6, top + (row + 0.5) * cellHeight);
  });
  pen.textAlign = "left";
  columns.forEach((entrant, column) => {
    if (column % Math.ceil(CELL.named / cellWidth)) return;
    pen.save();
    pen.translate(left + (column + 0.5) * cellWidth, top - 6);
    pen.rotate(-SLANT);
    pen.fillText(shortName(entrant), 0, 0);
    pen.restore();
  });

  pointable(canvas, (x, y) => {
    const [row, column] = [(y * height - top) / cellHeight, (x * width - left) / cellWidth].map(Math.floor);
    const pair = [rows[row], columns[column]];
    if (pair.includes(undefined)) return null;
    const value = valueAt(row, column);
    const reading = value === null ? "They never met" : `${layer.title}: ${spell(value)}`;
    return { pair, text: `${data.names[pair[0]]} against ${data.names[pair[1]]}\n${reading}` };
  });
}

if (data.heat) {
  const most = Math.max(...[0, data.heat.across].map((side) => data.rosters[side].length));
  const fewer = [15, NAMED_ENTRANTS, 100].filter((count) => count < most);
  byId("heat-layer").append(...data.heat.layers.map((layer, at) => new Option(layer.title, at)));
  byId("heat-count").append(...fewer.map((count) => new Option(`Best ${count}`, count)), new Option(`All ${most}`, most));
  byId("heat-count").value = Math.min(most, NAMED_ENTRANTS);
  byId("heat-count").parentNode.hidden = !fewer.length;
  byId("heat-colours").style.background = `linear-gradient(90deg, ${data.heat.colours.map((rgb) => `rgb(${rgb})`)})`;
  byId("heat-layer").onchange = byId("heat-count").onchange = window.onresize = drawHeatMap;
  drawHeatMap();
}
