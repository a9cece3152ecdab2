// The page of `lamarck serve`. Whatever the server sends goes into the page as text, but for the report, which it has escaped.
"use strict";
{
  const POLL_MS = 1000;
  const ROWS_SHOWN = 30;
  const byId = (id) => document.getElementById(id);
  const order = byId("order");
  const view = byId("view").elements.revision;

  // Not a cookie: browsers send those to every port of localhost, and other users of the machine listen there.
  let token = sessionStorage.getItem("token");
  let server = null;
  let watchedLog = null;
  let report = { key: null, view: null, html: "", notBefore: 0 };
  let wake = () => {};

  function say(id, text) {
    Object.assign(byId(id), { textContent: text, hidden: !text });
  }

  function setToken(value) {
    token = value;
    server = null;
    value ? sessionStorage.setItem("token", value) : sessionStorage.removeItem("token");
    byId("sign-in").hidden = Boolean(value);
    byId("controls").hidden = true;
  }

  async function request(path, options = {}) {
    const response = await fetch(`/api/v1${path}`, { ...options, headers: { Authorization: `Bearer ${token}` } });
    if (response.status === 401) {
      setToken(null);
      say("complaint", "That is not the server's token. It draws a new one each time it starts.");
    }
    if (!response.ok) {
      throw new Error((await response.json()).error);
    }
    return response;
  }

  const get = async (path) => (await request(path)).json();

  async function post(path, body) {
    say("complaint", "");
    await request(path, { method: "POST", body: JSON.stringify(body) }).catch((error) => say("complaint", error.message));
    wake();
  }

  function button(text, onclick) {
    return Object.assign(document.createElement("button"), { textContent: text, onclick });
  }

  // A row is [texts, buttons]. Buttons stay as long as they are the same, or a refresh could swallow a click.
  function fill(table, rows) {
    const body = table.tBodies[0];
    table.hidden = rows.length === 0;
    [...body.rows].slice(rows.length).forEach((row) => row.remove());
    rows.forEach(([texts, buttons], index) => {
      const row = body.rows[index] ?? body.insertRow();
      const cell = (column) => row.cells[column] ?? row.insertCell();
      texts.forEach((text, column) => {
        cell(column).className = table.tHead.rows[0].cells[column].className;
        if (cell(column).textContent !== String(text)) {
          cell(column).textContent = text;
        }
      });
      const actions = Object.assign(cell(texts.length), { className: "number" });
      const key = [texts[0], ...buttons.map((one) => one.textContent)].join();
      if (actions.dataset.key !== key) {
        actions.dataset.key = key;
        actions.replaceChildren(...buttons);
      }
    });
  }

  function offer(select, choices) {
    if (select.dataset.choices !== JSON.stringify(choices)) {
      const chosen = select.value;
      select.dataset.choices = JSON.stringify(choices);
      select.replaceChildren(...choices.map(([value, text]) => new Option(text ?? value, value, false, value === chosen)));
    }
  }

  const isOpen = (entry) => ["waiting", "running", "stopping"].includes(entry.state);

  function entryRow(entry) {
    const { problem, resume, ...settings } = entry.order;
    const words = Object.entries(settings).map(([key, value]) => `${key} ${value}${key === "time" ? " s" : ""}`);
    const buttons = [];
    if (entry.state !== "waiting") {
      buttons.push(button("Log", () => ((watchedLog = watchedLog === entry.entry ? null : entry.entry), wake())));
    }
    if (isOpen(entry)) {
      buttons.push(button("Stop", () => post(`/queue/${entry.entry}/stop`)));
    }
    const state = entry.state + (entry.search ? ` (search ${entry.search})` : "") + (entry.error ? `: ${entry.error}` : "");
    return [[entry.entry, [problem ?? `resume search ${resume}`, ...words].join(", "), state], buttons];
  }

  function searchRow(search, entries) {
    const buttons = [];
    const isQueued = entries.some((entry) => isOpen(entry) && entry.search === search.search);
    if (search.state === "running") {
      buttons.push(button("Stop", () => post(`/searches/${search.search}/stop`)));
    } else if (search.state === "interrupted" && search.kind === "tune" && server.problem_folder && !isQueued) {
      buttons.push(button("Resume", () => post("/queue", { resume: search.search })));
    }
    const trials = [search.trials, search.plan?.budget].filter((count) => count != null);
    const best = search.best === null ? "–" : Number(search.best.toPrecision(4));
    const state = ["running", "interrupted"].includes(search.state) ? search.state : `ended: ${search.state}`;
    const failed = search.trials - (search.statuses.ok ?? 0);
    return [[search.search, search.problem, trials.map((n) => n.toLocaleString("en")).join(" of "), failed, best, state], buttons];
  }

  function replaceReport(html) {
    const keys = (root) => {
      const seen = new Map();
      return [...root.querySelectorAll("details")].map((details) => {
        const section = details.closest("section").id;
        seen.set(section, (seen.get(section) ?? 0) + 1);
        return [`${section} ${seen.get(section)}`, details];
      });
    };
    const old = document.querySelector("main");
    const fresh = new DOMParser().parseFromString(html, "text/html").querySelector("main");
    const before = new Map(keys(old));
    keys(fresh).forEach(([key, details]) => (details.open = before.get(key)?.open ?? details.open));
    old.replaceWith(fresh);
  }

  // Drawing takes a core from the machine that is being timed, so it gets at most a twentieth of the time.
  async function refreshReport(searches) {
    const latest = searches.find((search) => search.state === "running") ?? searches.at(-1);
    const revision = view.value === "latest" ? latest.revision : view.value;
    const key = JSON.stringify([revision, searches]);
    const started = performance.now();
    if (key !== report.key && (started >= report.notBefore || view.value !== report.view)) {
      report.view = view.value;
      try {
        report.html = await (await request(revision === "all" ? "/report" : `/report?revision=${revision}`)).text();
        report.key = key;
        replaceReport(report.html);
      } finally {
        report.notBefore = started + 20 * (performance.now() - started);
      }
    }
  }

  async function connect() {
    const [about, { files }] = await Promise.all([get(""), get("/problem-files")]);
    server = about;
    say("where", server.database);
    document.title = `${server.database.split("/").at(-1)} – lamarck`;
    offer(order.elements.problem, files.map((file) => [file]));
    offer(order.elements.strategy, server.strategies.map((name) => [name]));
    byId("queueing").hidden = !server.problem_folder;
    byId("controls").hidden = false;
  }

  async function refresh() {
    if (!server) {
      await connect();
    }
    const [{ searches }, { entries }] = await Promise.all([get("/searches"), get("/queue")]);
    const recent = (list, isKept) => list.filter((one, index) => isKept(one) || index >= list.length - ROWS_SHOWN);
    fill(byId("queue"), recent(entries, isOpen).map(entryRow));
    fill(byId("searches"), recent(searches, (one) => one.state === "running").map((one) => searchRow(one, entries)));
    say("log", watchedLog ? `Entry ${watchedLog}\n${(await get(`/queue/${watchedLog}/log`)).log.split("\n").slice(-40).join("\n")}` : "");
    byId("nothing").hidden = searches.length > 0;
    byId("view").hidden = searches.length === 0;
    const revisions = new Map(searches.map((one) => [String(one.revision), `${one.problem}, revision ${one.revision}`]));
    offer(view, [["latest", "the running or last search"], ["all", "all problems"], ...revisions]);
    if (searches.length > 0) {
      await refreshReport(searches);
    }
  }

  async function poll() {
    for (;;) {
      const woken = new Promise((resolve) => (wake = resolve));
      const started = performance.now();
      if (token && !document.hidden) {
        await refresh().then(
          () => say("offline", ""),
          (error) => say("offline", token ? `This page is not up to date: ${error.message}` : ""),
        );
      }
      const pause = Math.min(Math.max(POLL_MS, 10 * (performance.now() - started)), 10 * POLL_MS);
      await Promise.race([woken, new Promise((resolve) => setTimeout(resolve, pause))]);
    }
  }

  byId("sign-in").onsubmit = (event) => {
    event.preventDefault();
    say("complaint", "");
    setToken(event.target.elements.token.value.replace(/[^!-~]/g, ""));
    event.target.reset();
    wake();
  };
  order.onsubmit = (event) => {
    event.preventDefault();
    const given = [...order.elements].filter((field) => field.name && field.value);
    post("/queue", Object.fromEntries(given.map(({ name, type, value }) => [name, type === "number" ? Number(value) : value])));
  };
  view.onchange = () => wake();
  byId("save").onclick = () => {
    const href = URL.createObjectURL(new Blob([report.html], { type: "text/html" }));
    Object.assign(document.createElement("a"), { href, download: "report.html" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
  document.addEventListener("visibilitychange", () => wake());
  setToken(token);
  poll();
}
