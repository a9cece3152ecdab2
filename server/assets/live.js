// The queue, the searches and the report on the page of `lamarck serve`.
"use strict";
{
  const POLL_MS = 1000;
  const ROWS_SHOWN = 30;
  const view = byId("view").elements.revision;

  let watchedLog = null;
  let searches = [];
  let drawn = {};

  // A view is "latest", "all", or the start of its anchors: "r3" for a revision, "s5" for a search with fixed values.
  let wanted = sessionStorage.getItem("view");
  let isSeeking = Boolean(location.hash);

  const button = (textContent, onclick) => element("button", { textContent, onclick });
  const posting = (path, body) => () => complaining(() => post(path, body));
  const spell = (values) => (typeof values === "object" ? JSON.stringify(values).replace(/["{}]/g, "").replaceAll(":", "=") : values);
  const hasFixed = (search) => Object.keys(search.plan?.fix ?? {}).length > 0;
  const viewOf = (search) => (hasFixed(search) ? `s${search.search}` : `r${search.revision}`);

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

  const isOpen = (entry) => ["waiting", "running", "stopping"].includes(entry.state);

  function entryRow(entry) {
    const { problem, resume, ...settings } = entry.order;
    const words = Object.entries(settings).map(([key, value]) => `${key} ${spell(value)}${key === "time" ? " s" : ""}`);
    const buttons = [];
    if (entry.state !== "waiting") {
      buttons.push(button("Log", () => ((watchedLog = watchedLog === entry.entry ? null : entry.entry), client.wake())));
    }
    if (isOpen(entry)) {
      buttons.push(button("Stop", posting(`/queue/${entry.entry}/stop`)));
    }
    const state = entry.state + (entry.search ? ` (search ${entry.search})` : "") + (entry.error ? `: ${entry.error}` : "");
    return [[entry.entry, [problem ?? `resume search ${resume}`, ...words].join(", "), state], buttons];
  }

  function searchRow(search, entries) {
    const buttons = [];
    const isQueued = entries.some((entry) => isOpen(entry) && entry.search === search.search);
    if (search.state === "running") {
      buttons.push(button("Stop", posting(`/searches/${search.search}/stop`)));
    } else if (search.state === "interrupted" && search.kind === "tune" && client.server.problem_folder && !isQueued) {
      buttons.push(button("Resume", posting("/queue", { resume: search.search })));
    }
    buttons.push(button("View", () => choose(viewOf(search), true)));
    const trials = [search.trials, search.plan?.budget].filter((count) => count != null);
    const best = search.best === null ? "–" : [search.best.toPrecision(4), search.unit ?? ""].join("\u00A0");
    const state = ["running", "interrupted"].includes(search.state) ? search.state : `ended: ${search.state}`;
    const failed = search.trials - (search.statuses.ok ?? 0);
    const problem = search.problem + (hasFixed(search) ? `, fixed ${spell(search.plan.fix)}` : "");
    const currency = search.changes.length > 0 ? "; not current" : "";
    return [[search.search, problem, trials.map((n) => n.toLocaleString("en")).join(" of "), failed, best, state + currency], buttons];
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

  function reportPath() {
    const latest = searches.find((search) => search.state === "running") ?? searches.at(-1);
    const [, kind, number] = /^([rs])(\d+)$/.exec(view.value === "latest" ? viewOf(latest) : view.value) ?? [];
    return kind ? `/report?${kind === "r" ? "revision" : "search"}=${number}` : "/report";
  }

  const fetchReport = async (path) => (await request(path)).text();

  const drawReport = sparing(0, async () => {
    const next = { path: reportPath(), searches: JSON.stringify(searches) };
    const html = await fetchReport(next.path);
    if (next.path === reportPath()) {
      drawn = next;
      replaceReport(html);
    }
  });

  function choose(value, scrolls) {
    sessionStorage.setItem("view", (view.value = wanted = value));
    history.replaceState(null, "", value === "latest" ? location.pathname : `#${value}`);
    isSeeking = scrolls;
    client.wake();
  }

  // Goes to the place that the address names, in the view that is shown if that has it.
  function seek() {
    const anchor = location.hash.slice(1);
    const own = anchor.split("-")[0];
    if (document.querySelector("main").contains(byId(anchor))) {
      byId(anchor).scrollIntoView();
    } else if (own !== view.value && [...view.options].some((option) => option.value === own)) {
      view.value = wanted = own;
      return client.wake();
    }
    isSeeking = false;
  }

  async function refreshReport() {
    const revisions = new Map(searches.map((one) => [`r${one.revision}`, `${one.problem}, revision ${one.revision}`]));
    const fixed = searches.filter(hasFixed).map((one) => [viewOf(one), `${one.problem}, search ${one.search} with fixed values`]);
    const choices = [["latest", "the running or last search"], ["all", "all problems"], ...revisions, ...fixed];
    offer(view, choices);
    const usual = new Set(searches.map((one) => one.problem)).size > 1 ? "all" : "latest";
    view.value = choices.some(([value]) => value === wanted) ? wanted : usual;
    if (reportPath() !== drawn.path || JSON.stringify(searches) !== drawn.searches) {
      await drawReport(reportPath() !== drawn.path);
    }
    if (isSeeking && reportPath() === drawn.path) {
      seek();
    }
  }

  async function connect() {
    client.server = await get("");
    say("where", client.server.database);
    document.title = `${client.server.database.split("/").at(-1)} – lamarck`;
    byId("queueing").hidden = !client.server.problem_folder;
    byId("controls").hidden = false;
  }

  async function refresh() {
    if (!client.server) {
      await connect();
    }
    // A failure of theirs is shown too, but does not hold up the rest.
    const forms = Promise.allSettled([refreshOrderForm(), refreshVariants()]);
    const [listed, { entries }] = await Promise.all([get("/searches"), get("/queue")]);
    searches = listed.searches;
    const recent = (list, isKept) => list.filter((one, index) => isKept(one) || index >= list.length - ROWS_SHOWN);
    fill(byId("queue"), recent(entries, isOpen).map(entryRow));
    fill(byId("searches"), recent(searches, (one) => one.state === "running").map((one) => searchRow(one, entries)));
    say("log", watchedLog ? `Entry ${watchedLog}\n${(await get(`/queue/${watchedLog}/log`)).log.split("\n").slice(-40).join("\n")}` : "");
    byId("nothing").hidden = searches.length > 0;
    byId("view").hidden = searches.length === 0;
    if (searches.length > 0) {
      await refreshReport();
    }
    const failure = (await forms).find((one) => one.status === "rejected");
    if (failure) {
      throw failure.reason;
    }
  }

  async function poll() {
    for (;;) {
      const woken = new Promise((resolve) => (client.wake = resolve));
      const started = performance.now();
      if (client.token && !document.hidden) {
        await refresh().then(
          () => say("offline", ""),
          (error) => say("offline", client.token ? `This page is not up to date: ${error.message}` : ""),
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
    client.wake();
  };
  view.onchange = () => choose(view.value, false);
  byId("save").onclick = () => complaining(async () => save("report.html", await fetchReport(reportPath()), "text/html"));
  addEventListener("hashchange", () => {
    isSeeking = true;
    client.wake();
  });
  document.addEventListener("visibilitychange", () => client.wake());
  setToken(client.token);
  poll();
}
