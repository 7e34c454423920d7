// This script holds the event log still while a payload is open, so that new events do not push it out of the page.

const isHeld = () => document.querySelector("#events .payload[open]") !== null;

document.addEventListener("htmx:before:request", ({ detail: { ctx } }) => {
  if (ctx.sourceElement.id !== "page" || !isHeld()) return;
  const address = new URL(ctx.request.action, location.href);
  address.searchParams.set("hold", document.getElementById("events").dataset.newest);
  ctx.request.action = address.pathname + address.search;
});

const requestUpdate = () => document.body.dispatchEvent(new Event("changed-state"));

// An update that was under way when the payload was opened has the newer events, so it is asked for again.
document.addEventListener("htmx:before:swap", (event) => {
  const { sourceElement, request } = event.detail.ctx;
  if (sourceElement.id !== "page" || !isHeld()) return;
  if (new URL(request.action, location.href).searchParams.has("hold")) return;
  event.preventDefault();
  requestUpdate();
});

// The toggle event does not bubble.
document.addEventListener("toggle", ({ target }) => {
  if (target.matches("#events .payload") && !isHeld()) requestUpdate();
}, { capture: true });
