// Tables: filtering, searching, sorting, "show more" and CSV export. A row is represented by its
// index in the table's data, and only the visible rows become DOM elements.

const MORE_ROWS = 100;
const [SHORT_TEXT, LONG_TEXT] = [18, 28];
const collator = new Intl.Collator("en", { numeric: true });

// Columns are dictionary-encoded: `codes` gives each row's index among the distinct cells.
const cellOf = (column, part, row) => column[part]?.[column.codes[row]] ?? null;
const valueOf = (column, row) => cellOf(column, column.values ? "values" : "texts", row);

function cellElement(column, row) {
  const text = cellOf(column, "texts", row) ?? "–";
  const [colour, link, choices] = ["colours", "links", "choices"].map((part) => cellOf(column, part, row));
  const cell = createElement("td");
  if (column.kind === "number") cell.className = "n";
  else if (column.kind === "date" || colour || text.length <= SHORT_TEXT) cell.className = "whole";
  else if (text.length > LONG_TEXT) cell.className = "long";
  if (colour) cell.appendChild(createElement("i")).style.setProperty("--group", colour);
  if (choices?.length) cell.append(...choices.map(([key, name]) => choiceLink(column.chooses, key, name)));
  else if (link) cell.append(createElement("a", { href: linkedPage(link), textContent: text }));
  else cell.append(text);
  return cell;
}

function linkedPage(name) {
  return (page.folder + name).split("/").map(encodeURIComponent).join("/");
}

function sortedRows(rows, column, sign) {
  const key = (row) => cellOf(column, "groups", row) ?? valueOf(column, row);
  const compare = (a, b) => (typeof a === "number" ? a - b : collator.compare(a, b));
  return rows
    .map((row) => [key(row), row])
    .sort(([a], [b]) => (a === null) - (b === null) || sign * compare(a, b))
    .map(([, row]) => row);
}

function rowEntry(columns, row) {
  const texts = columns.map((column) => cellOf(column, "texts", row) ?? "");
  const dates = columns.filter(({ kind }) => kind === "date").map((column) => valueOf(column, row));
  return searchEntry(texts, dates.filter(Boolean));
}

function linkRows(body, field) {
  const pick = (event) => {
    const key = event.target.closest("tr")?.dataset.key;
    if (key === undefined || event.target.closest("a")) return;
    choose(field, key);
    revealDetail(field);
  };
  body.addEventListener("click", pick);
  body.addEventListener("keydown", (event) => event.key === "Enter" && pick(event));
  subscribe(field, (key) => {
    for (const row of body.rows) row.ariaCurrent = row.dataset.key === key ? "true" : null;
  });
}

function setUpTable(box) {
  const table = parseJsonScript(box.querySelector("script"));
  const { columns, choice, follows, groups } = table;
  const [input, body, filters, foot] = ["input", "tbody", ".filters", ".table-foot"].map((part) =>
    box.querySelector(part),
  );
  const headings = box.querySelectorAll("th");
  const entry = memoize((row) => rowEntry(columns, row));
  let order = null;
  let limit = table.shown;
  let found = [];

  function rowElement(row) {
    const element = createElement("tr");
    element.append(...columns.map((column) => cellElement(column, row)));
    const key = choice ? cellOf(choice, "values", row) : null;
    if (key === null) return element;
    element.dataset.key = key;
    return Object.assign(element, { tabIndex: 0, ariaCurrent: key === chosen.get(choice.field) ? "true" : null });
  }

  function filterByChoice(rows, by) {
    const key = by && chosen.get(by.field);
    return key ? rows.filter((row) => cellOf(by, "values", row) === key) : rows;
  }

  function followedChoiceText() {
    const key = follows && chosen.get(follows.field);
    return key && ISO_DATE.test(key) ? formatDate(key) : key;
  }

  function updateFooter(total, shown) {
    const query = input.value.trim();
    const criteria = [groups && chosenGroupName(), query && `“${query}”`].filter(Boolean).join(" and ");
    const [some, matching, all] = [shown, found.length, total].map((n) => n.toLocaleString("en"));
    const count = found.length ? `Showing ${some} of ${matching}` : criteria ? "Nothing matches" : "None";
    const filtered = criteria && `filtered to ${criteria}, from ${all} in all`;
    foot.firstElementChild.textContent = `${[count, filtered].filter(Boolean).join(", ")}.`;
    foot.lastElementChild.hidden = shown === found.length;
    foot.hidden = !criteria && total > 0 && total <= table.shown;
    const printed = [followedChoiceText() && `For ${followedChoiceText()}.`, criteria && `Filtered to ${criteria}.`];
    filters.cells[0].textContent = printed.filter(Boolean).join(" ");
    filters.hidden = !filters.cells[0].textContent;
  }

  function render() {
    const rows = filterByChoice([...Array(table.height).keys()], follows);
    input.hidden = rows.length <= table.shown && !input.value;
    found = filterByChoice(rows, groups);
    if (order) found = sortedRows(found, ...order);
    if (input.value.trim()) found = search(found, entry, input.value);
    body.replaceChildren(...found.slice(0, limit).map(rowElement));
    updateFooter(rows.length, body.rows.length);
  }

  headings.forEach((heading, index) => {
    heading.onclick = () => {
      const descending = heading.ariaSort ? heading.ariaSort === "ascending" : heading.matches(".n");
      for (const other of headings) other.ariaSort = null;
      heading.ariaSort = descending ? "descending" : "ascending";
      order = [columns[index], descending ? -1 : 1];
      render();
    };
  });
  input.oninput = render;
  foot.lastElementChild.onclick = () => {
    limit += Math.max(MORE_ROWS, limit);
    render();
  };
  box.querySelector(".save button").onclick = () => {
    const rows = found.map((row) => columns.map((column) => valueOf(column, row)));
    const title = (box.querySelector("h3") ?? box.closest("section").querySelector("h2")).textContent;
    const name = [title, followedChoiceText(), groups && chosenGroupName(), input.value].filter(Boolean).join(" ");
    download(csvFile([columns.map((column) => column.title), ...rows]), name, "csv");
  };
  if (choice) linkRows(body, choice.field);
  for (const by of [follows, groups]) if (by) subscribe(by.field, render);
  // If no detail panel registers this choice, do it here, so that it has a default and is in the
  // URL.
  if (follows && !choiceFields.has(follows.field)) choiceFields.set(follows.field, { first: follows.first, has: () => true });
  render();
}

document.querySelectorAll(".table").forEach(setUpTable);
