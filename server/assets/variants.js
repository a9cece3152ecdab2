// Settings for any variant of a family, and its dispatch table.
"use strict";
const refreshVariants = (() => {
  const form = byId("variant");
  const answer = byId("answer");
  let families = [];
  let asked = 0;

  const percent = (share) => `${Math.round(100 * share)}\u00A0%`;
  const code = (value) => element("code", {}, [value].flat().join(", "));
  const paragraph = (className, text) => element("p", { className }, text);
  const isNumber = (text) => Number.isFinite(Number(text));

  function table(headings, rows) {
    const row = (name, cells) => element("tr", {}, ...cells.map((cell) => element(name, {}, cell)));
    const body = element("tbody", {}, ...rows.map((cells) => row("td", cells)));
    return element("div", { className: "wide" }, element("table", {}, element("thead", {}, row("th", headings)), body));
  }

  function offeredFile({ name, purpose, content, command }) {
    const link = element("a", { href: `data:application/octet-stream,${encodeURIComponent(content)}`, download: name }, name);
    const title = element("p", {}, link, " ", element("span", { className: "faint" }, purpose));
    return element("div", { className: "step file" }, title, command ? element("pre", { className: "command" }, command) : "");
  }

  function expectation({ share_of_best: share, value, measured, objective, confidence }) {
    const interval = (low, high) => `(${percent(confidence)} interval ${low} to ${high})`;
    if (share) {
      return `Expected: ${percent(share.estimate)} of the best performance ${interval(percent(share.low), percent(share.high))}.`;
    }
    const [estimate, low, high] = [value.estimate, value.low, value.high].map((end) => (end === null ? "any" : Number(end.toPrecision(4))));
    return measured ? `Measured: ${objective} = ${estimate}.` : `Expected: ${objective} = ${estimate} ${interval(low, high)}.`;
  }

  function showRecommendation(advice) {
    const { fixed = {}, missing, share_removed: removed, expected_cost: cost } = advice.knowledge;
    const names = [...new Set([...Object.keys(advice.config), ...Object.keys(fixed)])];
    const rows = names.map((name) => [code(name), code(advice.config[name] ?? "–"), name in fixed ? code(fixed[name]) : "search it"]);
    const fixing = Object.keys(fixed).length
      ? `Fixing removes ${percent(Math.floor(100 * removed) / 100)} of the space, and is expected to cost ${(100 * cost).toFixed(1)}\u00A0% of the best performance.`
      : `Nothing is fixed: ${missing ?? "the results do not rule out any value."}`;
    const from = `From ${advice.probes} trials of its own, and from ${advice.siblings.map((one) => one.problem).join(", ")}.`;
    return [
      element("h3", {}, advice.problem),
      paragraph("", `${expectation(advice)} ${fixing}`),
      paragraph("note", [from, ...advice.notes].join(" ")),
      table(["Parameter", "Recommended", "Safe to fix or narrow to"], rows),
      ...advice.files.map(offeredFile),
    ];
  }

  function showDispatchTable({ family, rows, gaps, files }) {
    const range = ({ from, to }) => (from === null && to === null ? "any" : from === to ? from : from === null ? `up to ${Number(to.toPrecision(4))}` : `${Number(from.toPrecision(4))} ${to === null ? "or more" : `to ${Number(to.toPrecision(4))}`}`);
    const aspects = Object.keys(rows[0].when);
    const names = [...new Set(rows.flatMap((row) => Object.keys(row.config)))];
    const cells = (row) => [
      ...aspects.map((aspect) => (typeof row.when[aspect] === "string" ? row.when[aspect] : range(row.when[aspect]))),
      row.measured ? "measured" : "predicted",
      ...names.map((name) => code(typeof row.config[name] === "number" ? Number(row.config[name].toPrecision(10)) : (row.config[name] ?? "–"))),
    ];
    return [
      element("h3", {}, `Dispatch table of ${family}`),
      paragraph("note", ["A program takes the first row that fits.", ...gaps].join(" ")),
      table([...aspects, "Settings are", ...names], rows.map(cells)),
      ...files.map(offeredFile),
    ];
  }

  // Only the answer to the last question is shown, in whatever order they come.
  async function ask(route, query, show) {
    const number = ++asked;
    answer.replaceChildren(paragraph("note", "Working it out…"));
    const members = Object.entries(query).map(([key, value]) => `${key}=${encodeURIComponent(value)}`);
    const content = await get(`${route}?${members.join("&")}`).then(show).catch((error) => [paragraph("warning", error.message)]);
    if (number === asked) {
      answer.replaceChildren(...content);
    }
  }

  // A number need not be among those that are known.
  function aspectField([name, values], index) {
    if (!values.every(isNumber)) {
      return element("label", {}, name, element("select", { title: name }, ...values.map((value) => new Option(value))));
    }
    const input = element("input", { title: name, value: values[0], required: true, size: 8 });
    input.setAttribute("list", `values${index}`);
    return element("label", {}, name, input, element("datalist", { id: `values${index}` }, ...values.map((value) => new Option(value))));
  }

  const chosenFields = () => [...byId("aspects").querySelectorAll("input, select")];

  function showAspects() {
    const aspects = families.find((one) => one.family === form.elements.family.value)?.aspects ?? {};
    if (form.dataset.aspects !== JSON.stringify(aspects)) {
      form.dataset.aspects = JSON.stringify(aspects);
      const before = new Map(chosenFields().map((field) => [field.title, field.value]));
      byId("aspects").replaceChildren(...Object.entries(aspects).map(aspectField));
      chosenFields().forEach((field) => (field.value = aspects[field.title].includes(before.get(field.title)) ? before.get(field.title) : field.value));
    }
  }

  form.elements.family.onchange = showAspects;
  form.onsubmit = (event) => {
    event.preventDefault();
    const variant = chosenFields().map((field) => `${field.title}=${field.value}`).join();
    ask("/recommendation", { family: form.elements.family.value, variant }, showRecommendation);
  };
  byId("dispatch").onclick = () => ask("/dispatch-table", { family: form.elements.family.value }, showDispatchTable);

  return sparing(2000, async () => {
    families = (await get("/families")).families.filter(({ aspects }) => Object.values(aspects).some((values) => values.length > 1));
    byId("variants").hidden = families.length === 0;
    offer(form.elements.family, families.map((one) => [one.family]));
    showAspects();
  });
})();
