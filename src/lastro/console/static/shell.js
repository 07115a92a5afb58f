// On every page: the language and theme switches, work in progress, and what `data-` attributes ask for.

import { act, ask, busy, byId, el, t, watch } from "./lastro.js";

const remember = (name, value) => (document.cookie = `${name}=${value}; path=/; max-age=31536000; samesite=strict`);

function switchTheme() {
  const root = document.documentElement;
  const now = root.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
  root.dataset.theme = now === "dark" ? "light" : "dark";
  remember("lastro_theme", root.dataset.theme);
}

async function post(button) {
  const { post: url, body = "{}", confirm } = button.dataset;
  const label = button.textContent.trim();
  if (confirm && !(await ask(label, confirm, label))) return;
  await busy(button, () => act(url, JSON.parse(body)));
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (!button) return;
  if (button.id === "theme") switchTheme();
  if (button.dataset.post) post(button);
  if (button.dataset.opens) byId(button.dataset.opens).showModal();
  if ("closes" in button.dataset) button.closest("dialog").close();
  if (button.dataset.language) {
    remember("lastro_language", button.dataset.language);
    location.reload();
  }
});

document.addEventListener("keydown", ({ target, key }) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (!step || target.role !== "tab") return;
  const tabs = [...target.closest("[role=tablist]").querySelectorAll("[role=tab]")];
  const next = tabs.at((tabs.indexOf(target) + step) % tabs.length);
  next.focus();
  next.click();
});

for (const strip of document.querySelectorAll("[data-job]")) {
  const [bar, doing] = [strip.querySelector("progress"), strip.querySelector("[data-doing]")];
  watch(strip.dataset.job, bar, doing)
    .then(({ url }) => doing.replaceChildren(t("js.finished"), " ", el("a", { href: url }, t("js.see_result"))))
    .catch((error) => doing.replaceChildren(error.message))
    .finally(() => bar.remove());
}
