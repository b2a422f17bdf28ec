
// Sorting, filtering, and a subject's details. Data only ever enters the page as text nodes.

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

const tableRow = (tag, cells, classes) => element("tr", "", ...cells.map((cell, i) => element(tag, classes[i] ?? "", cell)));

function witnessBlock({ title, values, text }) {
  const rows = values.map((value) => tableRow("td", value, ["", "bits", "bits", "bits"]));
  return element("div", "witness", element("h3", "", title), element("code", "", text ?? ""), element("table", "", ...rows));
}

function detailsOf(subject) {
  const facts = ["diagnosis", "unit", "scale rule", "extent", "worst", "holds for", "walked", "note", "code", "contract", "source"].filter((name) => subject[name]);
  const pairs = facts.flatMap((name) => [element("dt", "", name), element("dd", name === "code" ? "bits" : "", subject[name])]);
  const parts = [element("dl", "", ...pairs)];
  if (!subject.causes) return parts;
  const classes = ["", "number", "number"], plots = [histogram(subject.histogram)];
  if (subject.plot) plots.push((subject.plot.codes ? blockMap : subject.plot.map ? heatMap : errorPlot)(subject.plot));
  return parts.concat(
    element("table", "", tableRow("th", ["Cause", "Failing", "Within-ulp", "Where it fails"], classes),
      ...subject.causes.map((cause) => tableRow("td", [...cause.slice(0, 3), cause[3] || (subject.plot && !subject.plot.codes && cause[1] !== "0" ? "at any exponent" : "")], classes))),
    element("div", "side-by-side", ...plots),
    element("div", "side-by-side", ...subject.witnesses.map(witnessBlock)));
}

const subjects = JSON.parse(document.getElementById("details")?.textContent ?? "[]");
const panels = new Map();
const mainRows = (table) => [...table.tBodies[0].rows].filter((row) => row.className !== "details");

function toggle(row) {
  row.setAttribute("aria-expanded", !panels.has(row));
  if (panels.has(row)) {
    panels.get(row).remove();
    panels.delete(row);
    return;
  }
  const cell = element("td", "", ...detailsOf(subjects[row.dataset.index]));
  cell.colSpan = [...row.cells].filter((own) => getComputedStyle(own).display !== "none").length;
  panels.set(row, element("tr", "details", cell));
  row.after(panels.get(row));
}

function sortBy(table, heading) {
  const numeric = heading.className === "number", was = heading.getAttribute("aria-sort");
  const descending = was ? was === "ascending" : numeric;
  const key = (row) => {
    const cell = row.cells[heading.cellIndex];
    return cell.dataset.rank ?? (numeric ? Number(cell.textContent.replaceAll(",", "")) : cell.textContent);
  };
  const order = (a, b) => (key(a) > key(b)) - (key(a) < key(b));
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
  for (const row of mainRows(table).sort((a, b) => (descending ? order(b, a) : order(a, b))))
    table.tBodies[0].append(row, ...(panels.has(row) ? [panels.get(row)] : []));
}

function filter(controls) {
  const [search, status, output] = controls.children, rows = mainRows(controls.nextElementSibling);
  const words = search.value.toLowerCase().split(/\s+/);
  for (const row of rows) {
    const text = [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase();
    const groups = (row.dataset.groups ?? "").split(" ").map((id) => "group:" + id);
    row.hidden = !words.every((word) => text.includes(word) || groups.includes(word)) || (status.value !== "" && !row.querySelector("." + status.value));
    if (panels.has(row)) panels.get(row).hidden = row.hidden;
  }
  output.value = `${rows.filter((row) => !row.hidden).length} of ${rows.length} subjects`;
}

function onActivate(node, action) {
  node.tabIndex = 0;
  node.addEventListener("click", action);
  node.addEventListener("keydown", (event) => event.key === "Enter" && action());
}

for (const table of document.querySelectorAll("body > table"))
  for (const heading of table.tHead.rows[0].cells) onActivate(heading, () => sortBy(table, heading));
for (const row of document.querySelectorAll("tr[data-index]")) onActivate(row, () => toggle(row));
for (const controls of document.querySelectorAll(".filters")) {
  controls.addEventListener("input", () => filter(controls));
  filter(controls);
}
for (const button of document.querySelectorAll("button[data-group]"))
  button.addEventListener("click", () => {
    const controls = document.querySelector(".filters"), [search, status] = controls.children;
    search.value = "group:" + button.dataset.group;
    status.value = "";
    filter(controls);
    controls.scrollIntoView();
  });
const subjectRows = document.querySelectorAll("tr[data-index]");
(document.querySelector("tr[data-index] :is(.fail, .error)") ?? (subjectRows.length === 1 ? subjectRows[0] : null))?.click();
