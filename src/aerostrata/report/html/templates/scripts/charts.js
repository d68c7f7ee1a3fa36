// Renders each chart at the width of its container. Rendering is lazy: it happens when the chart
// nears the viewport, when the window is resized, and before printing.

const NARROW = 560; // pixels, below which a chart uses its narrow layout
const PICTURE_PADDING = 12;
const { charts, tables, config } = parseJsonScript(document.getElementById("chart-data"));
const boxes = [...document.querySelectorAll(".chart")];
const renders = new Map();
const maps = new Map();

// Charts leave room for text as wide as Arial's. If the reader's font is wider, as DejaVu Sans and
// Verdana are, the text is made smaller so that it takes the same room.
const FONT_SAMPLE = { text: "Busy summer weekdays, May 2015", size: 100, widthInArial: 1579 };
const fontScale = Math.min(FONT_SAMPLE.widthInArial / textWidth(FONT_SAMPLE), 1);

function textWidth({ text, size, weight = "normal" }) {
  const context = createElement("canvas").getContext("2d");
  context.font = `${weight} ${size}px ${config.font}`;
  return context.measureText(text).width;
}

// A reviver for `JSON.parse` that scales font sizes, whether numbers or Vega expressions.
function scaleFont(key, value) {
  if (!/fontSize$/i.test(key)) return value;
  return value.expr ? { expr: `(${value.expr}) * ${fontScale}` } : value * fontScale;
}

// Turns a table stored by column into rows. Vega mutates its rows, so each chart gets a copy.
function rowsOf(columns) {
  const names = Object.keys(columns);
  return columns[names[0]].map((_, row) =>
    Object.fromEntries(names.map((name) => [name, columns[name][row]])),
  );
}

// The chart's Vega-Lite specification at this width, with its data and the reader's choices.
function buildSpec(chart, width, signals = {}) {
  const datasets = {};
  const layout = width < NARROW ? chart.layouts.at(-1) : chart.layouts[0];
  const spec = JSON.parse(JSON.stringify({ ...layout, config }), (key, value) => {
    if (key !== "data" || value?.table === undefined) return scaleFont(key, value);
    const name = `table${value.table}`;
    datasets[name] ??= rowsOf(tables[value.table]);
    return { name };
  });
  const values = { chart_width: width, on_page: true, ...choiceSignals(chart), ...signals };
  for (const param of spec.params) if (Object.hasOwn(values, param.name)) param.value = values[param.name];
  if (chart.aspect) spec.height = Math.round(width * chart.aspect);
  return { ...spec, width, datasets, background: "transparent", padding: 2 };
}

function choiceSignals({ defaults }) {
  const choices = Object.keys(defaults).map((field) => [field, chosen.get(field)]);
  return { chosen_groups: chosenGroups(), ...Object.fromEntries(choices) };
}

function setSignals(view, signals) {
  for (const [name, value] of Object.entries(signals)) view.signal(name, value);
  return view.runAsync();
}

// The result says whether the click changed a choice.
function handleClick(box, item) {
  const { choice, link } = charts[box.dataset.chart];
  const datum = item?.datum ?? {};
  if (item?.mark?.role?.startsWith("legend")) return typeof datum.value === "number" && toggleGroup(datum.value);
  if (datum[link]) location.href = linkedPage(datum[link]);
  if (!canChoose(choice, datum[choice])) return false;
  const changed = choose(choice, datum[choice]);
  if (!box.closest(".detail, .map")) reveal(choice);
  return changed;
}

async function embed(box, width, previous) {
  const chart = charts[box.dataset.chart];
  const old = await previous;
  old?.finalize();
  // Keep the height, so that the page does not jump while the container is empty.
  box.style.minHeight = `${box.offsetHeight}px`;
  const options = { actions: false, renderer: chart.canvas ? "canvas" : "svg" };
  // Vega gives its container a role and a name of its own, so it gets an element inside the box.
  box.replaceChildren(createElement("div"));
  box.firstChild.ariaHidden = true;
  delete box.dataset.drawn;
  const result = await vegaEmbed(box.firstChild, buildSpec(chart, width), options);
  maps.get(box)?.attach(result.view);
  box.style.minHeight = "";
  result.view.addEventListener("click", (event, item) => {
    const act = () => handleClick(box, item);
    if (maps.has(box)) maps.get(box).click(event, act);
    else act();
  });
  box.dataset.drawn = width;
  return result;
}

function draw(box) {
  const width = box.clientWidth;
  const last = renders.get(box);
  if (!width || last?.width === width) return;
  renders.set(box, { width, result: embed(box, width, last?.result) });
}

// Breaks texts into lines of at most `width` pixels, at spaces where it can.
function wrapLines(texts, width, font) {
  const fits = (text) => textWidth({ text, ...font }) <= width;
  return texts.filter(Boolean).flatMap((text) => {
    const lines = [""];
    for (const piece of text.split(/(?<= )/).flatMap((word) => (fits(word) ? [word] : [...word]))) {
      if (fits((lines.at(-1) + piece).trimEnd())) lines[lines.length - 1] += piece;
      else lines.push(piece);
    }
    return lines.map((line) => line.trimEnd());
  });
}

// Downloads the chart in its current state, on white. Its title names the choices that it shows,
// and no others. On a small screen it has the width of an exported figure.
async function save(box, format) {
  const chart = charts[box.dataset.chart];
  const width = Math.max(box.clientWidth, chart.layouts[0].width);
  const room = width - 2 * PICTURE_PADDING;
  const filter = chart.filtered && chosenGroupNames() && `Showing ${chosenGroupNames()}.`;
  const title = {
    text: wrapLines([...chart.titles, ...chart.shows.map(chosenLabel)], room, { size: config.title.fontSize * fontScale, weight: "bold" }),
    subtitle: wrapLines([filter, ...page.about, chart.note], room, { size: config.title.subtitleFontSize * fontScale }),
    frame: "bounds",
  };
  const drawing = buildSpec(chart, width, { on_page: false, ...maps.get(box)?.signals() });
  const spec = { ...drawing, title, background: "white", padding: PICTURE_PADDING };
  const copy = await vegaEmbed(createElement("div"), spec, { actions: false, renderer: "svg", tooltip: false });
  download(await pictureFile(copy.view, format), box.dataset.chart, format);
  copy.finalize();
}

function setUpChart(box) {
  const chart = charts[box.dataset.chart];
  const { defaults, filtered, frame } = chart;
  if (frame) maps.set(box, new MapView(box, frame));
  // A choice that has no panel keeps its default, unless it is of a map's airports.
  for (const [field, first] of Object.entries(defaults)) {
    const airports = field === "airport" && frame ? maps.get(box).airports : [];
    const has = (key) => key === first || airports.some(({ airport }) => airport === key);
    if (!choiceFields.has(field)) choiceFields.set(field, { first: () => first, has, place: box });
  }
  const update = async (signal) => {
    const result = await renders.get(box)?.result;
    if (result) setSignals(frame ? result.view : result.view.resize(), { [signal]: choiceSignals(chart)[signal] });
  };
  // A cleared panel hides its charts, which would have nothing to draw.
  for (const field of Object.keys(defaults)) subscribe([field], () => box.closest(".empty > .beside") || update(field));
  if (filtered) subscribe([groupField], () => update("chosen_groups"));
  const [name, label] = [box.ariaLabel, box.closest("figure").querySelector(".follows")];
  subscribe(chart.shows, () => {
    const shown = chart.shows.map(chosenLabel).filter(Boolean);
    box.ariaLabel = [name, ...shown].join(": ");
    label?.replaceChildren(...shown);
  });
  for (const button of box.closest("figure").querySelectorAll(".save button")) {
    button.onclick = () => save(box, button.value);
  }
}

function setUpCharts() {
  const nearViewport = new Set();
  const observer = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) {
        if (isIntersecting) nearViewport.add(target);
        else nearViewport.delete(target);
      }
      nearViewport.forEach(draw);
    },
    { rootMargin: "600px" },
  );
  let resizeTimer;
  addEventListener("resize", () => {
    clearTimeout(resizeTimer);
    resizeTimer = setTimeout(() => nearViewport.forEach(draw), 150);
  });
  addEventListener("beforeprint", () => {
    document.body.classList.add("printing");
    boxes.forEach(draw);
  });
  addEventListener("afterprint", () => {
    document.body.classList.remove("printing");
    nearViewport.forEach(draw);
  });
  for (const box of boxes) {
    setUpChart(box);
    observer.observe(box);
  }
}

if (window.vegaEmbed) setUpCharts();
else document.getElementById("no-library")?.removeAttribute("hidden");
