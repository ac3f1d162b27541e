"use strict";
// Names come from users: they reach the page through textContent, and Plotly through plain().

const $ = (id) => document.getElementById(id);
const { groups, caveats } = JSON.parse($("data").textContent);
const KEYS = ["job", "n", "target"];
const LIMITS = ["luts", "dsps", "brams"];
const hidden = new Set();
let group, shown, front, selected;

const plain = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const figure = (value) =>
  value.toLocaleString("en-US", value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 });
const timed = () => group.y === "time_us";
const y = () => $("y").value;
const sign = () => (group.metrics[y()].better === "less" ? 1 : -1);
const cost = (point) => point.area * point[y()] ** sign();
const costName = () => `area ${sign() > 0 ? "×" : "/"} ${group.metrics[y()].heading || y()}`;

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// Each menu offers only what the menus before it leave, so that no choice is empty.
function chooseGroup() {
  let left = groups;
  for (const key of KEYS) {
    const values = [...new Set(left.map((each) => String(each[key])))];
    const weight = (each) => each.points.length + (each.job === "inverse" ? 1e6 : 0) + (each.y === "time_us" ? 1e4 : 0);
    const richest = left.reduce((a, b) => (weight(b) > weight(a) ? b : a));
    const value = values.includes($(key).value) ? $(key).value : String(richest[key]);
    $(key).replaceChildren(...values.map((each) => new Option(each, each, false, each === value)));
    left = left.filter((each) => String(each[key]) === value);
  }
  const chosen = group && y() !== group.y ? y() : null; // the user's own choice outlasts a change of menu
  group = left[0];
  const axes = Object.keys(group.metrics).filter((name) => name !== "area" && group.points.some((p) => p[name]));
  $("y").replaceChildren(...axes.map((name) => new Option(group.metrics[name].label, name)));
  $("y").value = axes.includes(chosen) ? chosen : group.y;
  const present = Object.keys(caveats).filter((name) => group.points.some((p) => p.caveats.includes(name)));
  $("caveats").replaceChildren(...(present.length ? ["Include:"] : []), ...present.map(caveatBox));
  update();
}

function caveatBox(name) {
  const box = element("input", { type: "checkbox", checked: !hidden.has(name) });
  box.onchange = () => {
    hidden[box.checked ? "delete" : "add"](name);
    update();
  };
  return element("label", {}, box, " " + caveats[name]);
}

function update() {
  const fits = (point) => LIMITS.every((name) => $(name).value === "" || point[name] <= Number($(name).value));
  shown = group.points.filter((point) => point[y()] && fits(point) && !point.caveats.some((name) => hidden.has(name)));
  shown.sort((a, b) => a.area - b.area || cost(a) - cost(b));
  front = [];
  for (const point of shown) {
    const last = front.at(-1);
    const tie = last && point.area === last.area && point[y()] === last[y()];
    if (!last || tie || sign() * (point[y()] - last[y()]) < 0) front.push(point);
  }
  $("chart").hidden = $("selection").hidden = !shown.length;
  $("empty").hidden = shown.length > 0;
  $("method").textContent = [
    group.metrics.luts && "Area is the larger of LUTs and flip-flops, plus weighted DSPs and block RAMs, in the target's LUTs.",
    timed() ? group.seeds && `Fmax: ${group.seeds}.` : "No Fmax was measured, so cycles do not rank these by time.",
    ...group.remarks.map((text) => `${text[0].toUpperCase()}${text.slice(1)}.`),
    group.tools && `Tools: ${group.tools}.`,
  ].join(" ");
  $("count").textContent = `Front: ${front.length} of ${shown.length} points`;
  select(shown.includes(selected) ? selected : front.toSorted((a, b) => cost(a) - cost(b))[0]);
}

function select(point) {
  selected = point;
  $("command").textContent = point ? point.command : "";
  $("copied").textContent = "";
  fillTable();
  if (point) drawChart();
}

function columns() {
  const listed = Object.entries(group.metrics).filter(([name, { heading }]) => heading || name === y());
  const measured = listed.map(([name, { heading }]) => [heading || name, (point) => point[name]]);
  return y() === "time_us" ? measured : [...measured, [costName(), cost]]; // area × time is a metric
}

function fillTable() {
  const cells = (tag, texts, numbers) => [
    ...texts.map((text) => element(tag, {}, text)),
    ...numbers.map((text) => element(tag, { className: "number" }, text)),
  ];
  const head = cells("th", ["Design", "Parameters", "Notes"], [...columns().map(([name]) => name), "Export"]);
  $("points").tHead.replaceChildren(element("tr", {}, ...head));
  const rows = ($("all").checked ? shown : front).map((point) => {
    const numbers = columns().map(([, value]) => (value(point) === null ? "-" : figure(value(point))));
    const button = element("button", { type: "button" }, "Copy");
    const row = element("tr", {}, ...cells("td", [point.design, point.parameters, point.notes], [...numbers, button]));
    row.classList.toggle("beaten", !front.includes(point));
    row.classList.toggle("selected", point === selected);
    row.onclick = (event) => {
      select(point);
      if (event.target === button) copy();
    };
    return row;
  });
  $("points").tBodies[0].replaceChildren(...rows);
}

function hoverText(point) {
  const lines = [...point.parameters.split(" "), point.notes].filter(Boolean).map(plain);
  const measured = columns().filter(([, value]) => value(point));
  const numbers = measured.map(([name, value]) => `${name}: ${figure(value(point))}`);
  if (point.seeds > 1 && timed()) {
    numbers.push(`${point.seeds} seeds: ${figure(point.fmax_min_mhz)} to ${figure(point.fmax_max_mhz)} MHz`);
  }
  return [`<b>${plain(point.design)}</b>`, ...lines, ...numbers].join("<br>");
}

function logAxis(title, values) {
  const [low, high] = [Math.log10(Math.min(...values)), Math.log10(Math.max(...values))];
  const room = Math.max(0.08 * (high - low), 0.13);
  const steps = high - low > 3 ? [1] : high - low > 0.8 ? [1, 2, 5] : [1, 1.5, 2, 3, 5, 7];
  const tickvals = [];
  for (let decade = Math.floor(low) - 1; decade <= high + 1; decade++) tickvals.push(...steps.map((s) => s * 10 ** decade));
  const style = { gridcolor: "#eee", linecolor: "#888", mirror: true, showline: true, automargin: true };
  return { title: { text: title }, type: "log", range: [low - room, high + room], tickvals, ticktext: tickvals.map(figure), ...style };
}

function drawChart() {
  const place = (points) => ({ x: points.map((p) => p.area), y: points.map((p) => p[y()]) });
  const xaxis = logAxis(group.metrics.area.label, place(shown).x);
  const yaxis = logAxis(group.metrics[y()].label, place(shown).y);
  const least = Math.min(...shown.map(cost));
  const ends = xaxis.range.map((exponent) => 10 ** exponent);
  const guide = { mode: "lines", hoverinfo: "skip" };
  const ruler = (factor, dash, name) => ({
    ...guide, name, x: ends, y: ends.map((x) => ((factor * least) / x) ** sign()), line: { color: "#aaa", width: 1, dash },
  });
  const markers = group.series.map((series, index) => {
    const points = shown.filter((point) => point.series === index);
    // Plotly has no half-filled markers, so a pale one stands for them.
    const color = { full: series.colour, none: "#fff" }[series.fill] ?? series.colour + "55";
    const line = series.fill === "full" ? { color: series.edge, width: 1 } : { color: series.colour, width: 1.6 };
    const size = points.map((point) => (front.includes(point) ? 13 : 9));
    const marker = { symbol: series.shape, color, size, line, opacity: 1 };
    const hover = { hoverinfo: "text", text: points.map(hoverText), customdata: points.map((p) => group.points.indexOf(p)) };
    return { ...place(points), ...hover, mode: "markers", name: plain(series.name), marker, legendrank: index };
  });
  const traces = [
    ruler(1, "dash", `best ${costName()}`),
    ruler(10, "dot", "10 times that"),
    { ...guide, ...place(front), name: "Pareto front", line: { shape: "hv", color: "#444", width: 1.3 } },
    ...markers,
    { ...guide, ...place([selected]), mode: "markers", name: "selected", marker: { symbol: "circle-open", size: 24, color: "#222" } },
  ];
  const layout = {
    xaxis, yaxis,
    margin: { l: 70, r: 10, t: 28, b: 50 },
    font: { family: "system-ui, sans-serif", size: 13, color: "#222" },
    legend: { itemclick: false, itemdoubleclick: false, ...(innerWidth < 800 && { orientation: "h", y: -0.25 }) },
    hoverlabel: { bgcolor: "#fff", align: "left" },
    hovermode: "closest",
    uirevision: JSON.stringify([xaxis.range, yaxis.range]), // a click keeps the zoom
  };
  const modeBarButtons = [["zoom2d", "pan2d", "resetScale2d", "toImage"]];
  Plotly.react($("chart"), traces, layout, { responsive: true, displaylogo: false, modeBarButtons });
}

async function copy() {
  try {
    await navigator.clipboard.writeText($("command").textContent);
    $("copied").textContent = "Copied";
  } catch {
    getSelection().selectAllChildren($("command"));
    $("copied").textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
  }
}

for (const key of KEYS) $(key).onchange = chooseGroup;
for (const name of [...LIMITS, "y"]) $(name).oninput = update;
$("filters").onsubmit = (event) => event.preventDefault();
$("all").onchange = fillTable;
$("copy").onclick = copy;
chooseGroup();
$("chart").on("plotly_click", (event) => select(group.points[event.points[0].customdata]));
