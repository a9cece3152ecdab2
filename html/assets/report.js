// The report is complete without this. It shows the marks' titles at once, and unfolds what belongs on paper.
"use strict";
{
  const tip = document.body.appendChild(Object.assign(document.createElement("div"), { id: "tip", hidden: true }));

  document.addEventListener("pointermove", ({ target, clientX, clientY }) => {
    const title = target.closest?.(".chart > *")?.querySelector("title");
    if (title) {
      // Or the browser would show it a second time.
      target.dataset.tip = title.textContent;
      title.remove();
    }
    tip.hidden = !target.dataset?.tip;
    if (!tip.hidden) {
      tip.textContent = target.dataset.tip;
      tip.style.left = tip.style.top = "0";
      const beside = (at, size, room) => `${Math.max(0, at + size + 30 < room ? at + 14 : at - size - 14)}px`;
      tip.style.left = beside(clientX, tip.offsetWidth, innerWidth);
      tip.style.top = beside(clientY, tip.offsetHeight, innerHeight);
    }
  });
  document.addEventListener("scroll", () => (tip.hidden = true));

  let unfolded = [];
  addEventListener("beforeprint", () => {
    unfolded = [...document.querySelectorAll(":is(details.cause, .cause details, details:has(.configuration)):not([open])")];
    unfolded.forEach((details) => (details.open = true));
  });
  addEventListener("afterprint", () => unfolded.forEach((details) => (details.open = false)));
}
