// What the builder shows: the chosen tabs, the SQL with the current step marked, and mistakes in their places.

import { byId, el, t } from "./lastro.js";

const all = (selector) => [...document.querySelectorAll(selector)];
const views = { mode: "guided", step: "columns", rows: "kept-rows", ...JSON.parse(sessionStorage.getItem(location.search)) };
let currentStep = "";
let shownMark;

/** A sentence, with the names that it has in backticks as code. */
const worded = (text) => text.split(/`([^`]+)`/).map((piece, at) => (at % 2 ? el("code", {}, piece) : piece));

export function show(changes = {}) {
  sessionStorage.setItem(location.search, JSON.stringify(Object.assign(views, changes)));
  for (const tab of all("[data-view]")) {
    const isChosen = views[tab.dataset.view] === tab.dataset.shows;
    tab.ariaSelected = isChosen;
    tab.tabIndex = isChosen ? 0 : -1;
  }
  for (const panel of all("[data-panel]")) panel.hidden = views[panel.dataset.panel] !== panel.id;
}

/** Opens whatever hides a field, and puts the caret in it. */
export function reveal(field) {
  const target = byId(field) ?? byId(`${field}-error`);
  for (let holder = target; holder; holder = holder.parentElement) {
    if (holder.dataset.panel) show({ [holder.dataset.panel]: holder.id });
    if (holder.matches("details")) holder.open = true;
  }
  const control = target?.querySelector("input, textarea, select") ?? target;
  control?.focus();
  if (control?.matches("[data-whole]")) control.select();
}

/** Such as "receita · Formula". */
function placeOf(field) {
  const control = byId(field);
  const label = control?.labels?.[0] ?? (control?.dataset.group && control.querySelector("legend"));
  const names = [control?.closest(".item")?.ariaLabel, label?.textContent].filter(Boolean);
  return names.length > 0 && el("span", { class: "strong" }, `${names.join(" · ")}: `);
}

export function showProblems(problems) {
  all("#form .field-error").forEach((note) => note.replaceChildren());
  all("#form [aria-invalid]").forEach((control) => control.removeAttribute("aria-invalid"));
  all("#form .has-problem").forEach((holder) => holder.classList.remove("has-problem"));
  for (const { field, message, is_blank } of problems) {
    const note = byId(`${field}-error`);
    note?.replaceChildren(el("span", { class: is_blank && "muted" }, worded(message)));
    if (is_blank) continue;
    if (byId(field)?.dataset.field) byId(field).ariaInvalid = true;
    note?.closest(".item")?.classList.add("has-problem");
    byId(`${note?.closest("[data-panel=step]")?.id}-tab`)?.classList.add("has-problem");
  }
  const link = (field) => el("button", { class: "button quiet small", onclick: () => reveal(field) }, t("js.builder.go"));
  const lines = problems.map(({ field, message }) => el("li", {}, placeOf(field), worded(message), byId(`${field}-error`) && link(field)));
  byId("problems").querySelector("ul").replaceChildren(...lines);
  byId("problems").className = `notice ${problems.every((problem) => problem.is_blank) ? "info" : "bad"}`;
  byId("problems").hidden = !problems.length;
  document.querySelector(".workbench").classList.toggle("stale", problems.length > 0);
}

const TOKEN = /(--.*|\/\* .*? \*\/)|('(?:[^']|'')*')|"(?:[^"]|"")*"|\b([A-Z][A-Z_0-9]+)\b/g;

function coloured(text) {
  const pieces = [];
  let done = 0;
  for (const { 0: token, 1: comment, 2: literal, 3: word, index } of text.matchAll(TOKEN)) {
    if (!(comment || literal || word)) continue;
    pieces.push(text.slice(done, index), el("span", { class: comment ? "comment" : literal ? "literal" : "word" }, token));
    done = index + token.length;
  }
  return [...pieces, text.slice(done)];
}

/** It scrolls to the part that the last change made, so the same text keeps its place. */
export function showSql(pieces) {
  const before = new Set(all("#sql [data-made-by]").map((part) => part.textContent));
  byId("sql").replaceChildren(...pieces.map(([text, step]) => el("span", { "data-made-by": step }, coloured(text))));
  const marks = paint();
  const changed = marks.find((mark) => !before.has(mark.textContent));
  if (changed || !before.size) scrollTo(changed ?? all("#sql [data-made-by]")[0]);
}

/** `column` marks every column, and `column.2` only that one. */
export function markStep(step) {
  if (step === currentStep) return;
  currentStep = step;
  const marks = paint();
  scrollTo(marks.find((mark) => !/^c\d+ AS /.test(mark.textContent)) ?? marks[0]);
}

function paint(step = currentStep) {
  for (const part of all("#sql [data-made-by]")) {
    const isCurrent = part.dataset.madeBy === step || part.dataset.madeBy.startsWith(`${step}.`);
    part.role = isCurrent ? "mark" : null;
  }
  for (const heading of all("#preview [data-column]")) heading.classList.toggle("current", heading.dataset.column === step);
  const [heading, rows] = [document.querySelector("#preview th.current"), byId("kept-rows")];
  if (heading) rows.scrollLeft = heading.offsetLeft + heading.offsetWidth - rows.clientWidth;
  const marks = all("#sql [role=mark]");
  byId("sql-note").textContent = marks.length ? t("js.builder.marked", { count: marks.length }) : t("js.builder.unmarked");
  byId("next-mark").hidden = marks.length < 2;
  return marks;
}

function scrollTo(mark) {
  shownMark = mark;
  if (mark) byId("sql").scrollTop = mark.offsetTop - byId("sql").clientHeight / 3;
}

export function nextMark() {
  const marks = all("#sql [role=mark]");
  scrollTo(marks[(marks.indexOf(shownMark) + 1) % marks.length]);
}
