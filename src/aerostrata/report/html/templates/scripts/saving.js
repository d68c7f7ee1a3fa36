// Downloading charts and tables as files.

// Text that a spreadsheet would run as a formula. It is escaped to prevent CSV injection.
const FORMULA = /^[=+\-@\t\r]/;

function download(blob, title, format) {
  const stem = title.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "");
  const link = createElement("a", { href: URL.createObjectURL(blob), download: `${stem || "table"}.${format}` });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function csvCell(value) {
  if (typeof value !== "string") return value ?? "";
  const text = value.replaceAll("\u00a0", " ").replaceAll("\u2060", "").replace(FORMULA, "'$&");
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

// Without the byte order mark, Excel misreads any name with an accent.
function csvFile(rows) {
  const lines = rows.map((row) => `${row.map(csvCell).join(",")}\r\n`);
  return new Blob(["\ufeff", ...lines], { type: "text/csv" });
}

async function pictureFile(view, format) {
  if (format === "svg") return new Blob([await view.toSVG()], { type: "image/svg+xml" });
  const canvas = await view.toCanvas(3);
  return new Promise((done) => canvas.toBlob(done, "image/png"));
}
