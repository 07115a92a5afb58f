// What every page's script shares: wording, elements, requests, toasts, dialogs and jobs.

const wording = JSON.parse(document.getElementById("wording").textContent);
const POLL_MS = 200;

const number = (value) => new Intl.NumberFormat(document.documentElement.lang).format(value);

export const byId = (id) => document.getElementById(id);

/** A sentence of the catalog whose id begins with `js.`, with its `{x}`, `{x:n}`, `{x:q}` and `{x:row|rows}`. */
export function t(id, params = {}) {
  return wording[id].replace(/\{(\w+)(?::([^}]*))?\}/g, (_, name, spec = "") => {
    const value = params[name];
    const word = spec.replace("?", "").split("|")[value === 1 ? 0 : 1];
    if (spec.includes("|")) return spec.startsWith("?") ? word : `${number(value)} ${word}`;
    return spec === "n" ? number(value) : spec === "q" ? `“${value}”` : value;
  });
}

/** An element. A string among its children is text, never markup. `onclick` and the like are listeners. */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat().filter((child) => child !== false && child != null));
  return element;
}

export class ApiError extends Error {
  constructor({ text, message }, status = 0) {
    super(text);
    Object.assign(this, { reason: message ?? text, status });
  }
}

/** A GET or, with a body, a POST. A file is sent as it is and anything else as JSON. Fails with an ApiError. */
export async function api(url, body) {
  const isFile = body instanceof Blob;
  let response;
  try {
    response = await fetch(url, {
      method: body === undefined ? "GET" : "POST",
      headers: { Accept: "application/json", "Content-Type": isFile ? "application/octet-stream" : "application/json" },
      body: isFile ? body : JSON.stringify(body),
    });
  } catch {
    throw new ApiError({ text: t("js.offline") });
  }
  if (!response.ok) throw new ApiError((await response.json()).error, response.status);
  return response.json();
}

/** One that is `bad` or `lasting` stays until it is closed. */
export function toast(text, kind = "good") {
  const dialog = [...document.querySelectorAll("dialog[open]")].at(-1);
  if (dialog && kind === "bad") return complain(dialog, text);
  const holder = byId("toasts");
  const close = el("button", { type: "button", "aria-label": t("js.close"), onclick: () => note.remove() }, "×");
  const note = el("div", { class: `toast ${kind}`, role: kind === "bad" ? "alert" : "status" }, text, close);
  holder.querySelectorAll(".bad").forEach((old) => old.remove());
  holder.append(note);
  holder.togglePopover(false); // shown again, it comes above any open dialog
  holder.togglePopover(true);
  if (kind === "good") setTimeout(() => note.remove(), 6000);
}

/** All that is outside an open dialog is out of reach, so its failures are shown inside. */
function complain(dialog, text) {
  const note = el("p", { class: "notice bad complaint", role: "alert" }, text);
  dialog.querySelector(".complaint")?.remove();
  dialog.append(note);
  dialog.addEventListener("close", () => note.remove(), { once: true });
}

/** Does the work with the button disabled, and shows its failure as a toast. */
export async function busy(button, work) {
  button.disabled = true;
  button.setAttribute("aria-busy", "true");
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    toast(error.message, "bad");
  } finally {
    button.disabled = false;
    button.removeAttribute("aria-busy");
  }
}

function modal(title, ...children) {
  const dialog = el("dialog", { "aria-label": title }, el("div", { class: "stack" }, el("h2", {}, title), ...children));
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** Asks before something that is hard to undo. */
export function ask(title, text, action) {
  const cancel = el("button", { class: "button", value: "" }, t("js.cancel"));
  const accept = el("button", { class: "button primary", value: "yes" }, action);
  const dialog = modal(title, el("p", {}, text), el("form", { method: "dialog", class: "actions" }, cancel, accept));
  return new Promise((answer) => dialog.addEventListener("close", () => answer(dialog.returnValue === "yes")));
}

/** Shows a job's progress in these two elements until it ends, and gives its last state. */
export async function watch(id, bar, doing) {
  for (;;) {
    const job = await api(`/api/jobs/${id}`);
    if (job.state === "failed") throw new ApiError(job.error);
    if (job.state === "done") return job;
    doing.textContent = job.doing || t("js.starting");
    if (job.share === null) bar.removeAttribute("value");
    else bar.value = job.share;
    await new Promise((wake) => setTimeout(wake, POLL_MS));
  }
}

/** Follows a job in a dialog and lands on its page, unless the person chose to go on working. */
export async function follow({ job, title }) {
  const bar = el("progress", { "aria-label": title });
  const doing = el("p", { class: "muted", role: "status" }, t("js.starting"));
  const leave = el("form", { method: "dialog", class: "actions" }, el("button", { class: "button" }, t("js.background")));
  const dialog = modal(title, bar, doing, leave);
  try {
    const ended = await watch(job, bar, doing);
    if (dialog.open) location.assign(ended.url);
    else toast(el("span", {}, t("js.finished"), " ", el("a", { href: ended.url }, t("js.see_result"))), "lasting");
    if (ended.url.startsWith("/downloads/")) dialog.close(); // the page stays
    return ended;
  } catch (error) {
    dialog.close();
    throw error;
  }
}

/** Asks a route for a job, and follows it. */
export const act = async (url, body) => follow(await api(url, body));
