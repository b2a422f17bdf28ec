"use strict";
// Plots are drawn in one ink, by length, height or darkness. html.c sets out the letters that carry their data.

function svg(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

const label = (x, y, anchor, text) => svg("text", { x, y, "text-anchor": anchor }, text);
const levels = (letters) => [...letters].map((letter) => letter.charCodeAt(0) - 64);
const power = (k) => "2" + [...String(k)].map((digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[digit] ?? "⁻").join("");

function figure(caption, width, height, parts) {
  const node = document.createElement("figure");
  node.appendChild(document.createElement("figcaption")).textContent = caption;
  node.append(svg("svg", { width, height, role: "img", "aria-label": caption }, ...parts));
  return node;
}

function histogram(counts) {
  const names = ["exact", "under ½", "½ to 1", "1 to 2", "2 to 4", "4 to 16", "16 to 256", "256 or more", "no distance"];
  const longest = Math.log2(Math.max(...counts)) + 1;
  const parts = counts.flatMap((count, i) => {
    const width = count ? (170 * (Math.log2(count) + 1)) / longest : 0;
    return [
      label(78, 22 * i + 16, "end", names[i]),
      svg("rect", { x: 84, y: 22 * i + 5, width, height: 14, class: "mark" }),
      label(90 + width, 22 * i + 16, "start", count.toLocaleString("en")),
    ];
  });
  return figure("Results by error in ulps (log scale)", 370, 205, parts);
}

function binadeName(plot, binade, binades) {
  if (plot.floating && binade >= binades - 1) return "∞";
  return binade ? power(binade - plot.bias) : "0";
}

// The binades that the axis shows, on each side of its middle. A wide format's inexact results often lie in a few.
function shownBinades(counts, errors) {
  const binades = counts.length / 2;
  const used = [...Array(binades).keys()].filter((i) => counts[i] || errors[i] || counts[binades + i] || errors[binades + i]);
  const [first, end] = [Math.max(Math.min(...used) - 2, 0), Math.min(Math.max(...used) + 3, binades)];
  return binades > 64 && used.length && end - first < binades / 2 ? [first, end] : [0, binades];
}

// Negative inputs lie to the left, so the axis is the number line with its exponents evenly spaced.
function errorPlot(plot) {
  const [counts, errors] = [levels(plot.counts), levels(plot.errors)];
  const binades = counts.length / 2, [first, end] = shownBinades(counts, errors);
  const [left, width, height] = [56, 512, 160], cell = width / 2 / (end - first), middle = left + width / 2;
  const measured = errors.filter(Boolean), shift = plot.holds.length ? 14 : 0;
  const [low, high] = [Math.min(26, ...measured) - 1, Math.max(31, ...measured, plot.bound ?? 0) + 2];
  const y = (level) => 8 + (height * (high - level)) / (high - low);
  const x = (position) => middle + Math.sign(position) * cell * (Math.min(Math.max(Math.abs(position), first), end) - first);
  const parts = [svg("rect", { x: left, y: 8, width, height, class: "frame" }), label(left - 6, height + 23, "end", "found")];
  for (const [level, name] of [[10, power(-10)], [20, power(-5)], [28, "½"], [30, "1"], [34, "4"], [38, "16"], [46, "256"], [52, power(38)], [60, power(78) + "+"]])
    if (level > low && level < high)
      parts.push(svg("path", { d: `M${left} ${y(level)}h${width}`, class: "frame" }), label(left - 6, y(level) + 4, "end", name));
  counts.forEach((count, i) => {
    const mark = { x: x(i < binades ? i : binades - 1 - i), width: Math.max(cell, 2), class: "mark" };
    if (errors[i]) parts.push(svg("rect", { ...mark, y: y(errors[i]) - 2, height: 4 }));
    if (count) parts.push(svg("rect", { ...mark, y: height + 14, height: 10 }));
  });
  if (plot.bound > low)
    parts.push(svg("path", { d: `M${left} ${y(plot.bound)}h${width}`, class: "bound" }), label(left + width + 4, y(plot.bound) + 4, "start", "bound"));
  if (plot.worst) {
    const [across, up] = [x(plot.worst[0]), y(Math.max(plot.worst[1], low))], side = across < middle ? 1 : -1;
    parts.push(svg("circle", { cx: across, cy: up, r: 6, class: "worst" }), label(across + 10 * side, up + 15, side > 0 ? "start" : "end", "worst"));
  }
  if (shift) parts.push(label(left - 6, height + 37, "end", "holds"));
  for (const [from, to] of plot.holds)
    parts.push(svg("rect", { x: x(from), y: height + 28, width: Math.max(x(to) - x(from), 1), height: 10, class: "mark", opacity: 0.45 }));
  const cropped = end - first < binades, ticks = cropped ? [1, 2, 3, 4].map((k) => first + Math.round((k * (end - 1 - first)) / 4))
    : [binades >> 2, (binades >> 1) - 1, (3 * binades) >> 2, binades - 1];
  parts.push(label(middle, height + 40 + shift, "middle", (first ? "±" : "") + binadeName(plot, first, binades)));
  if (first) parts.push(svg("path", { d: `M${middle} 8v${height}`, class: "frame" }));
  for (const binade of new Set(ticks))
    for (const sign of [-1, 1])
      parts.push(label(x(sign * binade), height + 40 + shift, "middle", (sign < 0 ? "−" : "") + binadeName(plot, binade, binades)));
  return figure(`Worst error in ulps against the input, and where ${plot.of} results were found`, 615, 205 + shift, parts);
}

function heatMap(plot) {
  const cells = levels(plot.map), side = Math.sqrt(cells.length), [left, size] = [56, 256], cell = size / side;
  const most = Math.max(...cells), shade = (level) => 0.25 + (0.75 * level ** 2) / most ** 2;
  const square = (x, y, width, level) => svg("rect", { x, y, width, height: width, class: "mark", opacity: shade(level) });
  const parts = [svg("rect", { x: left, y: 8, width: size, height: size, class: "frame" })];
  cells.forEach((level, i) => {
    if (level) parts.push(square(left + cell * (i % side), 8 + size - cell * (Math.floor(i / side) + 1), cell, level));
  });
  for (let quarter = 0; quarter <= 4; quarter++) {
    const name = binadeName(plot, (quarter * side * plot.step) / 4, side * plot.step), offset = (quarter * size) / 4;
    parts.push(label(left + offset, size + 24, "middle", name), label(left - 6, size + 12 - offset, "end", name));
  }
  parts.push(label(left + size / 2, size + 40, "middle", "|b|"), label(0, size / 2 + 12, "start", "|a|"));
  [...new Set([most, Math.ceil(most * 0.7), 1])].forEach((level, i) =>
    parts.push(square(left + size + 14, 8 + 20 * i, 12, level), label(left + size + 32, 18 + 20 * i, "start", power(level - 1))));
  return figure(`Count of ${plot.of} results by exponent`, 390, 305, parts);
}

// A block subject's failures: a row for each run of scales, a column for each run of codes, and one for the scale itself.
function blockMap(plot) {
  const cells = levels(plot.map), rows = plot.scales.length, stride = cells.length / rows, columns = plot.codes.length;
  const [left, size, gap, own] = [56, 256, 12, 16], width = size / columns, height = size / rows, beside = left + size + gap;
  const most = Math.max(...cells), shade = (level) => 0.25 + (0.75 * level ** 2) / most ** 2;
  const mark = (x, y, width, height, level) => svg("rect", { x, y, width, height, class: "mark", opacity: shade(level) });
  const parts = [svg("rect", { x: left, y: 8, width: size, height: size, class: "frame" })];
  if (plot.quantizes)
    parts.push(svg("rect", { x: beside, y: 8, width: own, height: size, class: "frame" }), label(beside + own / 2, size + 40, "middle", "scale"));
  cells.forEach((level, i) => {
    const column = i % stride, y = 8 + size - height * (Math.floor(i / stride) + 1);
    if (level) parts.push(column < columns ? mark(left + width * column, y, width, height, level) : mark(beside, y, own, height, level));
  });
  for (let row = 0; row < rows; row += rows / 8)
    parts.push(label(left - 6, size + 12 - row * height, "end", plot.scales[row] === null ? "0" : power(plot.scales[row])));
  for (const column of [0, columns / 4, columns / 2, (3 * columns) / 4 - 1, columns - 1])
    parts.push(label(left + width * (column + 0.5), size + 24, "middle", plot.codes[column].replace("-", "−")));
  parts.push(label(left + size / 2, size + 40, "middle", plot.quantizes ? "right element" : "element"));
  [...new Set([most, Math.ceil(most * 0.7), 1])].forEach((level, i) =>
    parts.push(mark(beside + own + 14, 8 + 20 * i, 12, 12, level), label(beside + own + 32, 18 + 20 * i, "start", power(level - 1))));
  return figure("Count of failing results by scale and element", 420, 305, parts);
}
