// A link or a search with data-in-place changes the page's address, and then updates the page instead of loading
// another. That keeps ticks, typed text and the focus.

const on = (eventName, listener) => document.addEventListener(eventName, listener);

let hasChangedAddress = false;

function showInPlace(search) {
  history.replaceState(null, "", location.pathname + search);
  hasChangedAddress = true;
  document.body.dispatchEvent(new Event("changed-state"));
}

// hx-get cannot hold the new address, because an update that is under way would put the old one back.
on("htmx:config:request", ({ detail: { ctx } }) => {
  if (hasChangedAddress && ctx.sourceElement?.id === "page") ctx.request.action = location.pathname + location.search;
});

on("click", (event) => {
  const link = event.target.closest("a[data-in-place]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  showInPlace(link.search);
  link.dispatchEvent(new Event("followed-in-place", { bubbles: true }));
});

const SEARCH_DELAY_MS = 150;
let searchTimer = null;

on("input", ({ target: { form } }) => {
  if (!form?.matches("[data-in-place]")) return;
  clearTimeout(searchTimer);
  searchTimer = setTimeout(() => showInPlace(`?${new URLSearchParams(new FormData(form))}`), SEARCH_DELAY_MS);
});
