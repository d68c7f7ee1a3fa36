// Sends each step to the server, shows its progress, and then shows the page as the server has it.

const POLL = 120; // milliseconds
const bar = document.getElementById("progress");
const sections = () => [...document.querySelectorAll("main > section")];
const served = new Map(sections().map((section) => [section.id, section.outerHTML]));

let sending = null; // the upload under way
let turn = 0; // a later step takes the place of an earlier one

function showProgress(text, share) {
  bar.hidden = !text;
  bar.querySelector("span").textContent = text;
  // "Read 3 of 12 pieces" moves the bar too.
  const [, done, all] = text.replaceAll(",", "").match(/(\d+) of (\d+)/) ?? [];
  share ??= done / all;
  if (Number.isFinite(share)) bar.querySelector("progress").value = share;
  else bar.querySelector("progress").removeAttribute("value");
}

// `fetch` cannot tell how much of a file has gone.
function upload(file, field = "") {
  return new Promise((resolve) => {
    const request = (sending = new XMLHttpRequest());
    showProgress(`Copying ${file.name}`, 0);
    request.open("POST", `upload?${new URLSearchParams({ name: file.name, field })}`);
    request.upload.onprogress = ({ loaded, total }) => showProgress(`Copying ${file.name}`, loaded / total);
    request.onloadend = () => resolve(request.status === 204);
    request.send(file);
  });
}

async function send(path, values = {}) {
  const headers = { "Content-Type": "application/json" };
  return (await fetch(path, { method: "POST", headers, body: JSON.stringify(values) })).ok;
}

// Only what has changed is replaced, so a half-filled form or an open report stays as it is.
async function refresh() {
  const fresh = new DOMParser().parseFromString(await (await fetch(".")).text(), "text/html");
  for (const section of sections()) {
    const next = fresh.getElementById(section.id);
    if (served.get(section.id) === next.outerHTML) continue;
    served.set(section.id, next.outerHTML);
    const open = [...section.querySelectorAll("details[open]")].map(({ id }) => id);
    section.replaceWith(next);
    for (const id of open) document.getElementById(id)?.setAttribute("open", "");
  }
}

// Each list of what a column can hold comes with its present meaning only.
function fillMeanings() {
  for (const list of document.querySelectorAll("[data-meanings]")) {
    if (list.closest("details:not([open])")) continue;
    const present = list.value;
    const all = document.getElementById("meanings").content.cloneNode(true);
    if ([...all.children].some(({ value }) => value === present)) list.replaceChildren(all);
    else list.append(all);
    list.value = present;
    delete list.dataset.meanings;
  }
}

// Runs `act`, waits for the work that it starts, and says whether all went well.
async function step(act, then) {
  const mine = ++turn;
  try {
    const accepted = await act();
    let state = await (await fetch("progress")).json();
    while (state.step && mine === turn) {
      showProgress(state.step);
      await new Promise((resume) => setTimeout(resume, POLL));
      state = await (await fetch("progress")).json();
    }
    if (mine !== turn) return false;
    await refresh();
    fillMeanings();
    showProgress("");
    goTo(then && (document.querySelector(".problem") ?? document.querySelector(then)));
    return accepted && !state.failed;
  } catch {
    showProgress("");
    document.getElementById("ended").hidden = false;
    return false;
  }
}

function goTo(element) {
  if (!element) return;
  element.tabIndex = -1;
  element.focus({ preventScroll: true });
  element.scrollIntoView({ block: element.matches("section") ? "start" : "nearest" });
}

function addFiles(files) {
  step(async () => {
    for (const file of files) if (!(await upload(file))) return false;
    return send("read");
  }, "#reading");
}

async function submit(form, button) {
  const values = {};
  for (const [input, value] of new FormData(form, button)) {
    const name = input.replace(/^option:/, "");
    if (!(value instanceof File)) values[name] = value;
    else if (value.name) {
      if (!(await upload(value, name))) return false;
      values[name] = "on";
    }
  }
  return send(button?.getAttribute("formaction") ?? form.getAttribute("action"), values);
}

// A dropped folder gives all the files inside it.
async function filesIn(entry) {
  if (entry.isFile) return [await new Promise((found, failed) => entry.file(found, failed))];
  const reader = entry.createReader();
  const files = [];
  for (let batch; (batch = await new Promise((found) => reader.readEntries(found))).length; ) {
    for (const inner of batch) if (!inner.name.startsWith(".")) files.push(...(await filesIn(inner)));
  }
  return files;
}

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const { then, download } = event.target.dataset;
  const done = await step(() => submit(event.target, event.submitter), then ?? ".problem");
  if (done && download) Object.assign(document.createElement("a"), { href: download, download: "" }).click();
});

document.addEventListener("toggle", fillMeanings, { capture: true });

document.addEventListener("change", ({ target }) => {
  if (!target.matches(".drop input")) return;
  addFiles([...target.files]);
  target.value = "";
});

document.addEventListener("dragover", (event) => {
  event.preventDefault();
  document.body.classList.add("dragging");
});
document.addEventListener("dragleave", () => document.body.classList.remove("dragging"));
document.addEventListener("drop", async (event) => {
  document.body.classList.remove("dragging");
  if (event.target.matches?.(".field input[type=file]")) return;
  event.preventDefault();
  const found = [...event.dataTransfer.items]
    .filter(({ kind }) => kind === "file")
    .map((item) => (item.webkitGetAsEntry() ? filesIn(item.webkitGetAsEntry()) : [item.getAsFile()]));
  if (found.length) addFiles((await Promise.all(found)).flat().sort((a, b) => a.name.localeCompare(b.name)));
});

bar.querySelector("button").onclick = () => {
  step(() => send("cancel"));
  sending?.abort();
};

// After a reload, work that is under way is picked up again.
step(async () => true);
