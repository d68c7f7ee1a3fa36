// Renders each chart at the width of its container. Rendering is lazy: it happens when the chart
// nears the viewport, when the window is resized, and before printing.

const NARROW = 560; // pixels, below which a chart uses its narrow layout
const SUBTITLE_LETTER_WIDTH = 6;
const { charts, tables, config } = parseJsonScript(document.getElementById("chart-data"));
const boxes = [...document.querySelectorAll(".chart")];
const renders = new Map();
const maps = new Map();

// Charts leave room for text as wide as Arial's. If the reader's font is wider, as DejaVu Sans and
// Verdana are, the text is made smaller so that it takes the same room.
const FONT_SAMPLE = { text: "Busy summer weekdays, May 2015", size: 100, widthInArial: 1579 };
const fontScale = Math.min(FONT_SAMPLE.widthInArial / textWidth(FONT_SAMPLE), 1);

function textWidth({ text, size }) {
  const context = createElement("canvas").getContext("2d");
  context.font = `${size}px ${config.font}`;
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
  const values = { chart_width: width, on_page: true, chosen_group: chosenGroup(), ...signals };
  if (chosen.has(chart.choice)) values[chart.choice] = chosen.get(chart.choice);
  for (const param of spec.params) if (Object.hasOwn(values, param.name)) param.value = values[param.name];
  if (chart.aspect) spec.height = Math.round(width * chart.aspect);
  return { ...spec, width, datasets, background: "transparent", padding: 2 };
}

function setSignals(view, signals) {
  for (const [name, value] of Object.entries(signals)) view.signal(name, value);
  return view.runAsync();
}

function handleClick(box, item) {
  const { choice, link } = charts[box.dataset.chart];
  const datum = item?.datum ?? {};
  if (maps.get(box)?.dragged) return;
  if (datum[link]) location.href = linkedPage(datum[link]);
  else if (datum[choice]) {
    choose(choice, datum[choice]);
    if (!box.closest(".detail, .map")) revealDetail(choice);
  } else if (item?.mark?.role?.startsWith("legend")) {
    if (typeof datum.value === "number") toggleGroup(String(datum.value));
  }
}

async function embed(box, width, previous) {
  const chart = charts[box.dataset.chart];
  const old = await previous;
  old?.finalize();
  // Keep the height, so that the page does not jump while the container is empty.
  box.style.minHeight = `${box.offsetHeight}px`;
  const options = { actions: false, renderer: chart.canvas ? "canvas" : "svg" };
  const result = await vegaEmbed(box, buildSpec(chart, width), options);
  maps.get(box)?.attach(result.view);
  box.style.minHeight = "";
  result.view.addEventListener("click", (_, item) => handleClick(box, item));
  box.dataset.drawn = width;
  return result;
}

function draw(box) {
  const width = box.clientWidth;
  const last = renders.get(box);
  if (!width || last?.width === width) return;
  renders.set(box, { width, result: embed(box, width, last?.result) });
}

// Downloads the chart in its current state, on white, with a title that says what it shows.
async function save(box, format) {
  draw(box);
  const chart = charts[box.dataset.chart];
  const { width, result } = renders.get(box);
  await result;
  const group = chosenGroupName() && `Showing ${chosenGroupName()}.`;
  const line = new RegExp(`\\S.{0,${Math.floor(width / SUBTITLE_LETTER_WIDTH)}}(?=\\s|$)|\\S+`, "g");
  const subtitle = [...page.about, group, chart.note].flatMap((text) => text.match(line) ?? []);
  const spec = {
    ...buildSpec(chart, width, { on_page: false, ...maps.get(box)?.signals() }),
    title: { text: chart.title, subtitle, frame: "bounds" },
    background: "white",
    padding: 12,
  };
  const copy = await vegaEmbed(createElement("div"), spec, { actions: false, renderer: "svg", tooltip: false });
  download(await pictureFile(copy.view, format), box.dataset.chart, format);
  copy.finalize();
}

function setUpChart(box) {
  const { choice, frame } = charts[box.dataset.chart];
  const update = async (signals) => {
    const result = await renders.get(box)?.result;
    if (result) setSignals(frame ? result.view : result.view.resize(), signals);
  };
  subscribe(choice, (key) => update({ [choice]: key }));
  subscribe(groupField, () => update({ chosen_group: chosenGroup() }));
  if (frame) maps.set(box, new MapView(box, frame));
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
