// The builder: turns typing into edits, keeps the preview current, and publishes.

import * as draft from "./builder-draft.js";
import { morph } from "./builder-morph.js";
import { markStep, nextMark, reveal, show, showProblems, showSql } from "./builder-view.js";
import { api, ApiError, ask, busy, byId, el, follow, t, toast } from "./lastro.js";

const PAUSE_MS = 250;
const [form, dialog] = [byId("form"), byId("review")];
const untold = new Set(); // names that are being typed, and count once they are left
let found = [];
let previewing = null;
let previewed = null;
let timer;

const problems = () => [...[...draft.refused].map(([field, message]) => ({ field, message, blocks: true })), ...found];

function valueOf(control) {
  const inputs = [...control.querySelectorAll("input")];
  const ticked = inputs.filter((input) => input.checked).map((input) => input.value);
  const pairs = () => [...control.querySelectorAll(".pair")].map((pair) => [...pair.querySelectorAll("input")].map((input) => input.value));
  const { group } = control.dataset;
  if (group) return group === "pairs" ? pairs() : group === "radio" ? ticked[0] : ticked;
  return control.type === "checkbox" ? control.checked : control.value;
}

function isBusy(element) {
  const isTypedIn = element.matches("textarea, input:not([type]), [data-group=pairs]");
  return untold.has(element) || (isTypedIn && element.matches(":focus-within")) || draft.refused.has(element.dataset.field);
}

/** One request at a time. An answer about text that has changed since is passed over. */
async function preview() {
  clearTimeout(timer);
  while (previewing) await previewing;
  if (previewed === draft.state.texts) return;
  const { path, texts } = draft.state;
  previewing = api("/builder/preview", { path, texts })
    .catch((error) => ({ problems: [{ field: null, message: error.message }] }))
    .then((answer) => texts === draft.state.texts && !draft.isSending() && showPreview(answer, texts))
    .finally(() => (previewing = null));
  await previewing;
}

function showPreview(answer, texts) {
  [found, previewed] = [answer.problems, texts];
  if (answer.counts) {
    morph(byId("preview"), answer.html);
    showSql(answer.sql);
    byId("headers").replaceChildren(...answer.headers.map((value) => el("option", { value })));
    show();
  }
  showProblems(problems());
  byId("preview-pane").ariaBusy = false;
}

function showState() {
  byId("unsaved").hidden = !(draft.isChanged() || draft.state.missing.length);
  byId("discard").disabled = !draft.isChanged();
  byId("undo").disabled = !draft.history.length;
  show();
  showProblems(problems());
}

draft.onChange((html) => {
  if (html) morph(form, html, isBusy);
  showState();
  byId("preview-pane").ariaBusy = previewed !== draft.state.texts;
  clearTimeout(timer);
  timer = setTimeout(preview, PAUSE_MS);
});

function offerAnotherPair(group) {
  const last = [...group.querySelectorAll(".pair")].at(-1);
  if (!last?.querySelector("input").value) return;
  last.after(last.cloneNode(true));
  last.nextElementSibling.querySelectorAll("input").forEach((input) => (input.value = ""));
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", ({ target }) => {
  const control = target.closest("[data-field]");
  if (control.matches("[data-whole]")) return untold.add(control);
  offerAnotherPair(control);
  byId("preview-pane").ariaBusy = true;
  found = found.filter((problem) => !(problem.is_blank && problem.field === control.dataset.field));
  draft.edit(control.dataset.field, valueOf(control), { isTyping: target.matches("textarea, input:not([type])") });
});
form.addEventListener("change", ({ target }) => untold.delete(target) && draft.edit(target.dataset.field, target.value));
form.addEventListener("focusout", ({ target }) => document.hasFocus() && untold.delete(target));
form.addEventListener("focusin", ({ target }) => {
  const holder = target.dataset.view === "step" ? byId(target.dataset.shows) : target.closest("[data-step]");
  markStep(holder?.dataset.step ?? "");
});

/** Adding or removing moves the fields' numbers, so nothing can be typed meanwhile. */
async function restructure(button) {
  const { edit: field, value = "null", focus } = button.dataset;
  const panel = button.closest("[data-panel=step]");
  form.inert = true;
  draft.refused.clear();
  found = [];
  await draft.edit(field, JSON.parse(value));
  form.inert = false;
  if (draft.refused.has(field)) toast(draft.refused.get(field), "bad");
  else if (field.endsWith(".remove")) form.querySelectorAll(".item[open]").forEach((item) => (item.open = false));
  draft.refused.delete(field);
  showState();
  if (focus) reveal(focus);
  else if (panel) byId(`${panel.id}-tab`).focus();
}

function typeInto(control, text) {
  control.focus();
  control.setRangeText(text, control.selectionStart, control.selectionEnd, "end");
  control.dispatchEvent(new Event("input", { bubbles: true }));
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  const { view, shows, edit, insert } = button?.dataset ?? {};
  if (view) show({ [view]: shows });
  if (edit) restructure(button);
  if (insert) typeInto(button.closest(".field").querySelector("textarea"), `${insert} `);
});

async function unlessChangedOnDisk(work) {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof ApiError && error.status === 409)) throw error;
    dialog.close();
    byId("conflict").hidden = false;
    byId("merge").focus();
  }
}

async function review() {
  await draft.settled();
  await preview();
  const blocking = problems().find((problem) => problem.blocks);
  if (blocking) {
    toast(t("js.builder.fix_first"), "bad");
    return reveal(blocking.field);
  }
  await unlessChangedOnDisk(async () => {
    dialog.innerHTML = (await api("/builder/review", draft.state)).html;
    if (dialog.open) dialog.querySelector("[autofocus]").focus();
    else dialog.showModal();
  });
}

async function publish() {
  const job = await api("/builder/publish", draft.state);
  dialog.close();
  Object.assign(draft.state, { base: draft.state.texts, missing: [] });
  draft.forget();
  history.replaceState(null, "", `/builder/edit?${new URLSearchParams({ pipeline: draft.state.path })}`);
  showState();
  await follow(job);
}

async function merge() {
  await draft.settled();
  const { clashes, ...merged } = await api("/builder/merge", draft.state);
  draft.history.length = 0;
  await draft.replace(merged);
  byId("conflict").hidden = true;
  byId("clashes").hidden = !clashes.length;
  byId("clashes").firstChild.textContent = t("js.builder.clashes", { keys: clashes.join(", ") });
  toast(t("js.builder.merged"));
}

async function discard(button) {
  if (!(await ask(button.textContent, button.dataset.question, button.textContent))) return;
  draft.forget();
  location.reload();
}

dialog.addEventListener("submit", (event) => {
  event.preventDefault();
  busy(event.submitter, () => unlessChangedOnDisk(publish));
});
dialog.addEventListener("click", ({ target }) => {
  if (target.dataset.version) busy(target, () => draft.edit("about.version", target.dataset.version).then(review));
});
byId("publish").addEventListener("click", () => busy(byId("publish"), review));
byId("merge").addEventListener("click", () => busy(byId("merge"), merge));
byId("discard").addEventListener("click", () => discard(byId("discard")));
byId("undo").addEventListener("click", () => draft.settled().then(draft.undo));
byId("next-mark").addEventListener("click", nextMark);

showState();
if (draft.wasRestored) {
  form.inert = true;
  await draft.edit();
  form.inert = false;
  byId("conflict").hidden = !draft.isBehindDisk;
  toast(t("js.builder.restored"));
}
preview();
