// Editing rejected cells, replacing a value in all rows, the spreadsheet, and dismissing.

import { act, api, busy, byId, t } from "./lastro.js";

const form = byId("rejects");
const base = form.dataset.api;
const idOf = (element) => element.closest("[data-reject]").dataset.reject;
const cells = [...form.querySelectorAll("textarea")];
const boxes = [...form.querySelectorAll("[data-pick]")];
const edited = () => cells.filter((cell) => cell.value !== cell.defaultValue.replace(/\r\n?/g, "\n"));
const picked = () => boxes.filter((box) => box.checked);
let isSending = false;

function refresh() {
  const [edits, picks] = [edited(), picked()];
  for (const cell of cells) {
    cell.parentElement.dataset.text = cell.value; // it sets the cell's size
    cell.closest("td").classList.toggle("edited", edits.includes(cell));
  }
  byId("work").hidden = !edits.length && !picks.length;
  byId("resubmit").hidden = !edits.length;
  byId("dismiss").hidden = edits.length > 0;
  byId("work-count").textContent = edits.length
    ? t("js.rejects.edited", { count: edits.length })
    : t("js.rejects.picked", { count: picks.length });
}

async function resubmit() {
  const rows = {};
  for (const cell of edited()) rows[idOf(cell)] = { ...rows[idOf(cell)], [cell.dataset.header]: cell.value };
  isSending = true;
  isSending = Boolean(await busy(byId("resubmit"), () => act(`${base}/resubmit`, rows)));
}

/** Enter goes down the column, as in a spreadsheet, and from its last cell to the button. */
function step(from, by) {
  const column = cells.filter((cell) => cell.dataset.header === from.dataset.header);
  const next = column[column.indexOf(from) + by];
  (next ?? byId("resubmit")).focus();
  next?.select();
}

form.addEventListener("input", ({ target }) => {
  if (target.id === "pick-all") boxes.forEach((box) => (box.checked = target.checked));
  isSending = false;
  refresh();
});
form.addEventListener("reset", () => setTimeout(refresh));
form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (edited().length) resubmit();
});
form.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (!cells.includes(target) || event.isComposing) return;
  if (key === "Escape") {
    target.value = target.defaultValue;
    refresh();
  } else if (key === "Enter" && !event.altKey) {
    event.preventDefault();
    if (event.ctrlKey || event.metaKey) form.requestSubmit();
    else step(target, event.shiftKey ? -1 : 1);
  }
});
addEventListener("beforeunload", (event) => {
  if (edited().length && !isSending) event.preventDefault();
});

byId("dismiss").addEventListener("click", ({ currentTarget }) => {
  const asked = { ...JSON.parse(form.dataset.view), ids: picked().map(idOf) };
  busy(currentTarget, () => act(`${base}/dismiss`, asked));
});

// In a wide table, the first cell at fault may lie beyond the edge.
const fault = form.querySelector(".offending");
const frame = fault?.closest(".table-wrap");
if (fault && frame.clientWidth > 600) frame.scrollLeft = fault.offsetLeft + fault.offsetWidth + 24 - frame.clientWidth;

let replacing;
form.addEventListener("click", ({ target }) => {
  if (!target.dataset.replaces) return;
  const asked = (replacing = JSON.parse(target.dataset.replaces));
  byId("replace-column").textContent = asked.column;
  byId("replace-old").textContent = asked.old || t("js.rejects.empty");
  byId("replace-new").value = asked.old;
  byId("replace-count").textContent = "…";
  byId("replace").showModal();
  byId("replace-new").select();
  api(`${base}/matching`, { ...asked, new: "" })
    .then(({ rows }) => t("js.rejects.matching", { count: rows }), (error) => error.message)
    .then((said) => asked === replacing && (byId("replace-count").textContent = said));
});

function onSubmit(dialog, work) {
  byId(dialog).addEventListener("submit", (event) => {
    event.preventDefault();
    busy(event.submitter, work);
  });
}

onSubmit("replace", () => act(`${base}/replace`, { ...replacing, new: byId("replace-new").value }));
onSubmit("sheet", () => {
  const [file] = byId("sheet-file").files;
  return act(`${base}/upload?${new URLSearchParams({ name: file.name })}`, file);
});
