// Sources: sends a file with its progress, and reads it again whenever a setting changes.

import { morph } from "./builder-morph.js";
import { act, busy, byId, t, toast } from "./lastro.js";

const [dropzone, settings] = [byId("dropzone"), byId("settings")];

/** `fetch` cannot tell how much has been sent. */
function upload(file, table = "") {
  if (!file) return;
  if (file.size > Number(dropzone.dataset.limit)) return toast(dropzone.dataset.tooLarge, "bad");
  const [status, bar] = byId("uploading").children;
  const request = new XMLHttpRequest();
  const fail = (text) => {
    byId("uploading").hidden = true;
    toast(text, "bad");
  };
  byId("uploading").hidden = false;
  byId("uploading").scrollIntoView({ block: "nearest" });
  status.textContent = t("js.sources.sending", { file: file.name });
  request.upload.onprogress = ({ loaded, total }) => (bar.value = loaded / (total || 1));
  request.onerror = () => fail(t("js.offline"));
  request.onload = () => {
    if (request.status !== 200) return fail(request.response.error.text);
    status.textContent = t("js.sources.reading", { file: file.name });
    bar.removeAttribute("value");
    location.assign(request.response.url);
  };
  request.responseType = "json";
  request.open("POST", `/sources/uploads?${new URLSearchParams({ name: file.name, table })}`);
  request.send(file);
}

if (dropzone) {
  document.addEventListener("change", ({ target }) => {
    upload(target.files[0], target.dataset.table);
    target.value = "";
  });
  for (const kind of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(kind, (event) => {
      event.preventDefault();
      dropzone.classList.toggle("over", kind === "dragover");
      if (kind === "drop") upload(event.dataTransfer.files[0]);
    });
  }
  addEventListener("pageshow", () => (byId("uploading").hidden = true));
}

let latest = 0;

async function readAgain() {
  const [turn, address] = [++latest, `?${new URLSearchParams(new FormData(settings))}`];
  byId("reading").ariaBusy = true;
  const response = await fetch(address, { headers: { Accept: "text/html" } }).catch(() => null);
  const html = await response?.text();
  if (turn !== latest) return;
  if (!response) return toast(t("js.offline"), "bad");
  history.replaceState(null, "", address);
  const main = new DOMParser().parseFromString(html, "text/html").querySelector("main");
  morph(byId("main"), main.innerHTML, (element) => element.matches("input:focus, [aria-busy]:disabled"));
}

if (settings) {
  settings.addEventListener("change", readAgain);
  settings.addEventListener("submit", (event) => event.preventDefault());
  byId("load").addEventListener("click", () => {
    if (settings.reportValidity()) busy(byId("load"), () => act(location.pathname, Object.fromEntries(new FormData(settings))));
  });
}
