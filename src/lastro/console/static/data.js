// The SQL page: asks, and draws the answer.

import { ApiError, act, api, busy, byId, el, t } from "./lastro.js";

const [form, sql, problem, result, ask] = ["query", "sql", "problem", "result", "ask"].map(byId);

function draw({ columns, rows, has_more }) {
  const heading = (name, at) => el("th", { class: rows.some((row) => row[at].is_number) && "num" }, name);
  const cell = ({ text, is_number }) => el("td", { class: text === null ? "null" : is_number && "num" }, text ?? t("js.data.null"));
  const head = el("thead", {}, el("tr", {}, columns.map(heading)));
  const body = el("tbody", {}, rows.map((row) => el("tr", {}, row.map(cell))));
  const count = { count: rows.length };
  result.firstElementChild.replaceChildren(el("table", { class: "data" }, head, body));
  result.lastElementChild.textContent = has_more ? t("js.data.first_rows", count) : t("js.data.rows", count);
}

async function run() {
  let failure = "";
  try {
    draw(await api("/api/query", { sql: sql.value }));
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    failure = error.message;
  }
  problem.textContent = failure;
  result.hidden = Boolean(failure);
  sql.setAttribute("aria-invalid", String(Boolean(failure)));
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const kind = event.submitter.value;
  busy(event.submitter, kind ? () => act("/api/query/download", { sql: sql.value, kind }) : run);
});

sql.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) ask.click();
});
