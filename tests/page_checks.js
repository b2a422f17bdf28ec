// Appended to a report, and run in a browser. It leaves "name=value;" pairs in the title.
const found = {};
const shown = () => [...document.querySelectorAll("tr[data-index]:not([hidden]) .name")].map((cell) => cell.textContent[0]).join("");
const set = (control, value) => {
  control.value = value;
  control.dispatchEvent(new Event("input", { bubbles: true }));
};

// A report with groups has a button in each.
for (const button of document.querySelectorAll("button[data-group]")) {
  button.click();
  found.groups = (found.groups ?? "") + shown() + ",";
  set(document.querySelector("input"), "");
}
found.first = shown();
found.opened = document.querySelectorAll(".details").length;
document.querySelectorAll("th")[5].click();
found.byFailing = shown();
set(document.querySelector("input"), "SQRT");
found.searched = shown();
set(document.querySelector("input"), "");
set(document.querySelector("select"), "pass");
found.passing = shown();
set(document.querySelector("select"), "");
for (const row of document.querySelectorAll("tr[data-index]:not([aria-expanded=true])")) row.click();
found.plots = [...document.querySelectorAll("figcaption")].map((caption) => caption.textContent.split(" ")[0]).join();
found.numbers = !/NaN|undefined/.test([...document.querySelectorAll("svg")].map((plot) => plot.outerHTML).join());
found.injected = window.injected ?? document.querySelectorAll("img").length;
found.name = encodeURIComponent(document.querySelector("tr[data-index='0'] .name").textContent);
document.title = Object.entries(found).map(([name, value]) => `${name}=${value};`).join("");
