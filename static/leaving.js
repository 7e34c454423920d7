// Firefox breaks off a page's requests as soon as a link is followed, and reports them as network errors. The page
// would say "Offline" until the next one had loaded. This script aborts them first, which htmx takes for no error.
//
// If the page stays, as it does for a download, the event stream reconnects and the page catches up.

const on = (eventName, listener) => document.addEventListener(eventName, listener);

// An aborted update starts the one that is queued behind it, so new requests are refused for a moment.
// That is shorter than the event stream waits before it reconnects.
const LEAVING_MS = 250;
let leavingUntil = 0;

// reads holds the GET requests that are under way. A form is never aborted, as it may not have arrived yet.
const reads = new Set();
let stream = null;

on("htmx:before:request", (event) => {
  const { request } = event.detail.ctx;
  if (request.method !== "GET") return;
  if (Date.now() < leavingUntil) event.preventDefault();
  else reads.add(request);
});

on("htmx:finally:request", (event) => reads.delete(event.detail.ctx.request));
on("htmx:sse:before:connection", (event) => (stream = event.detail.connection));

addEventListener("beforeunload", () => {
  leavingUntil = Date.now() + LEAVING_MS;
  for (const request of reads) request.abort();
  stream?.abortController.abort();
});
