// The form that queues a search.
"use strict";
const refreshOrderForm = (() => {
  const form = byId("order");
  const { problem, variants, fix, start } = form.elements;
  const UPLOADED = "\n";
  let listing = { files: [], variants: {}, value_files: [] };

  const uploadOf = (select) => byId(`${select.name}-upload`).files[0];

  function showChoices() {
    offer(problem, listing.files.map((file) => [file]));
    offer(variants, (listing.variants[problem.value] ?? []).map((variant) => [variant]));
    variants.parentElement.hidden = variants.length === 0;
    for (const select of [fix, start]) {
      const uploaded = uploadOf(select) ? [[UPLOADED, `${uploadOf(select).name}, from this computer`]] : [];
      offer(select, [["", "none"], ...uploaded, ...listing.value_files.map((file) => [file])]);
    }
  }

  async function valueOf(field) {
    if (field === variants) {
      return [...field.selectedOptions].map((option) => option.value);
    }
    if (field.value !== UPLOADED) {
      return field.type === "number" ? Number(field.value) : field.value;
    }
    const file = uploadOf(field);
    return new Response(file).json().catch((error) => {
      throw new Error(`${file.name}: ${error.message}; choose a JSON file of values`);
    });
  }

  problem.onchange = showChoices;
  for (const select of [fix, start]) {
    byId(`${select.name}-upload`).onchange = () => {
      showChoices();
      select.value = uploadOf(select) ? UPLOADED : "";
    };
  }
  form.onsubmit = (event) => {
    event.preventDefault();
    const given = [...form.elements].filter((field) => field.name && field.value);
    const members = given.map(async (field) => [field.name, await valueOf(field)]);
    complaining(async () => post("/queue", Object.fromEntries(await Promise.all(members))));
  };

  return sparing(2000, async () => {
    listing = await get("/problem-files");
    offer(form.elements.strategy, client.server.strategies.map((name) => [name]));
    showChoices();
  });
})();
