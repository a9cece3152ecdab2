// What the parts of the page share. Whatever the server sends goes into the page as text, but for the report, which it has escaped.
"use strict";
const byId = (id) => document.getElementById(id);
const element = (name, properties = {}, ...children) => {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
};

// Not a cookie: browsers send those to every port of localhost, and other users of the machine listen there.
const client = { token: sessionStorage.getItem("token"), server: null, wake() {} };

function say(id, text) {
  Object.assign(byId(id), { textContent: text, hidden: !text });
}

function setToken(value) {
  Object.assign(client, { token: value, server: null });
  value ? sessionStorage.setItem("token", value) : sessionStorage.removeItem("token");
  byId("sign-in").hidden = Boolean(value);
  byId("controls").hidden = true;
}

async function request(path, options = {}) {
  const response = await fetch(`/api/v1${path}`, { ...options, headers: { Authorization: `Bearer ${client.token}` } });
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

async function complaining(action) {
  say("complaint", "");
  await action().catch((error) => say("complaint", error.message));
  client.wake();
}

const post = (path, body) => request(path, { method: "POST", body: JSON.stringify(body) });

// Each choice is [value, text]. What is chosen stays chosen.
function offer(select, choices) {
  if (select.dataset.choices !== JSON.stringify(choices)) {
    const chosen = new Set([...select.selectedOptions].map((option) => option.value));
    select.dataset.choices = JSON.stringify(choices);
    select.replaceChildren(...choices.map(([value, text]) => new Option(text ?? value, value, false, chosen.has(value))));
  }
}

function save(name, content, type = "application/octet-stream") {
  const href = URL.createObjectURL(new Blob([content], { type }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// Work on the server takes a core from the machine that is being timed, so it gets at most a twentieth of the time.
function sparing(leastPause, action) {
  let notBefore = 0;
  return async (isUrgent = false) => {
    const started = performance.now();
    if (isUrgent || started >= notBefore) {
      await action().finally(() => (notBefore = started + Math.max(leastPause, 20 * (performance.now() - started))));
    }
  };
}
