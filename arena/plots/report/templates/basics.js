// Sorting, finding and tool tips. Users' text only ever enters the page as text nodes.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const percent = (share) => (share === null ? "" : `${(100 * share).toFixed(1)}%`);

function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

// `read(x, y)` takes shares of the element's width and height, and gives {text, pair} or nothing.
function pointable(element, read) {
  const tip = byId("tip");
  const under = (event) => {
    const box = element.getBoundingClientRect();
    return read((event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height);
  };
  element.onmousemove = (event) => {
    const found = under(event);
    tip.hidden = !found;
    tip.textContent = found?.text;
    tip.style.left = `${Math.max(0, Math.min(event.clientX + 14, innerWidth - 340))}px`;
    tip.style.top = `${event.clientY + 14}px`;
  };
  element.onmouseleave = () => (tip.hidden = true);
  element.onclick = (event) => {
    const found = under(event);
    if (!found) return;
    tip.hidden = true;
    compare(...found.pair);
    byId("versus").scrollIntoView();
  };
}

function sortBy(heading) {
  const reversed = { ascending: "descending", descending: "ascending" };
  const direction = reversed[heading.ariaSort] ?? heading.dataset.first;
  for (const other of heading.parentNode.cells) other.ariaSort = other === heading ? direction : null;
  const body = heading.closest("table").tBodies[0];
  const isText = heading.classList.contains("text");
  const order = isText ? new Intl.Collator("en", { numeric: true }).compare : (a, b) => a - b;
  const keyed = [...body.rows].map((row) => {
    const cell = row.cells[heading.cellIndex];
    return { row, key: isText ? cell.textContent : Number(cell.dataset.value) };
  });
  const sign = direction === "ascending" ? 1 : -1;
  keyed.sort((a, b) => Number.isNaN(a.key) - Number.isNaN(b.key) || sign * order(a.key, b.key));
  body.replaceChildren(...keyed.map(({ row }) => row));
}

for (const heading of document.querySelectorAll("th[data-first]")) heading.onclick = () => sortBy(heading);

for (const input of document.querySelectorAll("[data-filters]")) {
  input.oninput = () => {
    const wanted = input.value.trim().toLowerCase();
    for (const item of document.querySelectorAll(input.dataset.filters)) {
      item.hidden = !item.querySelector(".name").textContent.toLowerCase().includes(wanted);
    }
  };
}

for (const link of document.querySelectorAll(".ranking a")) {
  const card = byId(link.hash.slice(1));
  if (!card) link.replaceWith(link.textContent);
  link.onclick = () => {
    card.hidden = false;
    card.querySelector("details")?.setAttribute("open", "");
  };
}

byId("save-spec").href = URL.createObjectURL(new Blob([document.querySelector("#spec pre").textContent]));
