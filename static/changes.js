// This script asks the server whether the page has changed. An update sends the ETag of what the page shows, and gets
// no body if that is still current.

const on = (eventName, listener) => document.addEventListener(eventName, listener);
const isUpdate = (event) => event.detail.ctx.sourceElement?.id === "page";

let shownETag = null;
let updatedAt = Date.now();
// The event stream and the poll only ask whether the page has changed. Whoever else asks needs it to be morphed.
let needsMorph = false;
const stream = document.querySelector("[hx-sse\\:connect]");
const checkForChanges = () => stream?.dispatchEvent(new Event("changed-state", { bubbles: true }));

document.addEventListener("changed-state", ({ target }) => {
  if (target !== stream) needsMorph = true;
}, { capture: true });

// After a failed request, such as that for a part of a diff, it takes a morph to try again.
for (const eventName of ["htmx:error", "htmx:response:error"]) on(eventName, () => (needsMorph = true));

on("htmx:before:request", (event) => {
  if (!isUpdate(event)) return;
  if (shownETag && !needsMorph) event.detail.ctx.request.headers["If-None-Match"] = shownETag;
  needsMorph = false;
});

on("htmx:after:request", (event) => {
  if (!isUpdate(event) || event.detail.ctx.response.status !== 304) return;
  event.preventDefault();
  updatedAt = Date.now();
});

on("htmx:after:swap", (event) => {
  if (!isUpdate(event)) return;
  shownETag = event.detail.ctx.response.headers.get("ETag");
  updatedAt = Date.now();
});

// The page also polls, because the event stream can die without an error, and some states change with time alone.
const POLL_INTERVAL_MS = 15000;
const STALE_AFTER_MS = 45000;

setInterval(() => {
  const isStale = Date.now() - updatedAt > STALE_AFTER_MS;
  if (isStale && !document.hidden) checkForChanges();
}, POLL_INTERVAL_MS);
