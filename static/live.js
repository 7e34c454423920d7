// This script keeps a page up to date without disturbing the person who uses it. The pages also work without it.
//
// An "update" is the request with which #page fetches itself, and which htmx then morphs into the document.

const root = document.documentElement;
const on = (eventName, listener) => document.addEventListener(eventName, listener);
const all = (selector) => [...document.querySelectorAll(selector)];
const requestUpdate = () => document.body.dispatchEvent(new Event("changed-state"));
const showNotice = (name) => document.dispatchEvent(new CustomEvent("show-notice", { detail: name }));
const isUpdate = (event) => event.detail.ctx.sourceElement?.id === "page";

// These are the fields whose text is rescued if their form goes. review.js looks after the comments on a diff.
const TYPED_FIELDS = "input:not([type]), textarea.note";

// The server never sees the fragment of a link that led to the sign-in page, so it is added to where that page leads.
if (location.pathname === "/login" && location.hash) {
  for (const input of all("input[name=next]")) input.value += location.hash;
  for (const link of all("a[data-next]")) link.href += encodeURIComponent(location.hash);
}

// A link or an invitation works once. A second press would drop the answer to the first, and with it the sign-in.
on("submit", ({ target }) => {
  if (target.matches("[data-single-use]")) target.querySelector("button").disabled = true;
});

// Only a POST uses a link up, so that a chat app's preview of the link does not.
document.querySelector("form[data-submit-at-once]")?.requestSubmit();

on("click", ({ target }) => {
  for (const menu of all(".menu[open]")) {
    if (!menu.contains(target)) menu.open = false;
  }
});

// The connection. The stylesheet reads its state from data-link, which is "live", "offline" or "signed-out".

// The event stream keeps reconnecting and being rejected, so the notice is shown only the first time.
function markSignedOut() {
  if (root.dataset.link !== "signed-out") showNotice("signed-out");
  root.dataset.link = "signed-out";
}

function markLive() {
  if (document.querySelector("#notice [data-unreachable]")) showNotice("live-again");
  root.dataset.link = "live";
}

on("htmx:sse:after:connection", () => {
  markLive();
  document.querySelector("#notice [data-signed-out]")?.remove();
});

on("htmx:sse:error", (event) => {
  if (event.detail.status === 401) markSignedOut();
  else root.dataset.link = "offline";
});

const RETRY_AFTER_MS = 3000;

// reportNoAnswer also rescues the text of a form that has left the page while it waited.
function reportNoAnswer(form) {
  showNotice("unreachable");
  setTimeout(requestUpdate, RETRY_AFTER_MS); // An idle page would not find out that the server is back.
  if (form.isConnected) return;
  for (const { value } of form.querySelectorAll(TYPED_FIELDS)) {
    if (value) document.dispatchEvent(new CustomEvent("keep-draft", { detail: { text: value } }));
  }
}

on("htmx:error", (event) => {
  root.dataset.link = "offline";
  const source = event.detail.ctx?.sourceElement;
  if (source?.matches("form")) reportNoAnswer(source);
});

function handleUpdateStatus(status) {
  if (status === 401) {
    markSignedOut();
  } else if (status === 403 || status === 404) {
    root.dataset.link = "live";
    showNotice(status === 403 ? "forbidden" : "gone");
  } else if (status < 400) {
    markLive();
  } else {
    root.dataset.link = "offline";
  }
}

// Andon answers a failed action with a notice, so a server error without one is the error page of a proxy.
function isProxyError({ request, response, text }) {
  return request.method === "POST" && response.status >= 500 && !text.includes('class="notice');
}

on("htmx:after:request", (event) => {
  const { ctx } = event.detail;
  if (isUpdate(event)) {
    handleUpdateStatus(ctx.response.status);
  } else if (isProxyError(ctx)) {
    event.preventDefault();
    reportNoAnswer(ctx.sourceElement);
  }
});

// Signing out triggers an update of this page too. It is cancelled, because it would report the sign-out as an error.
let signingOut = false;

on("submit", ({ target }) => {
  if (target.matches('[action="/logout"]')) signingOut = true;
});

on("htmx:before:request", (event) => {
  if (signingOut) event.preventDefault();
});

addEventListener("pageshow", (event) => {
  signingOut = false;
  if (event.persisted) requestUpdate(); // The browser restored an old page from its back-forward cache.
});

// Updates are postponed during a press or a drag, so that nothing moves under the pointer.

// The browser does not report the end of every press, so a press also times out.
const PRESS_TIMEOUT_MS = 1500;
let pressTimer = null;
let updatePostponed = false;

function startPress() {
  clearTimeout(pressTimer);
  pressTimer = setTimeout(endPress, PRESS_TIMEOUT_MS);
}

function endPress() {
  clearTimeout(pressTimer);
  pressTimer = null;
  if (updatePostponed) requestUpdate();
  updatePostponed = false;
}

for (const eventName of ["pointerdown", "dragstart", "dragover"]) on(eventName, startPress);
for (const eventName of ["pointerup", "dragend"]) on(eventName, () => setTimeout(endPress));

// Updates skip a log while it is scrolled back or has selected text.

function freezeLogsBeingRead() {
  const selection = getSelection();
  for (const log of all(".log")) {
    // A log is laid out in reverse, so scrollTop is 0 at its end and negative above that.
    const isScrolledBack = log.scrollTop < -4;
    const hasSelection = !selection.isCollapsed && selection.containsNode(log, true);
    const isBeingRead = isScrolledBack || hasSelection;
    const content = log.firstElementChild;
    if (content.hasAttribute("hx-morph-skip") && !isBeingRead) requestUpdate();
    content.toggleAttribute("hx-morph-skip", isBeingRead);
  }
}

on("selectionchange", freezeLogsBeingRead);
document.addEventListener("scroll", freezeLogsBeingRead, { capture: true });

// A morph can lose the focus, the selected text and half-typed notes, so they are saved and restored around it.

let savedState = null;

on("htmx:before:swap", (event) => {
  if (!isUpdate(event)) return;
  updatePostponed = pressTimer !== null;
  if (updatePostponed) {
    event.preventDefault();
    return;
  }
  // After each swap, htmx would focus such a field again, and so scroll the page to it.
  for (const field of all("#page [autofocus]:not(dialog *)")) field.autofocus = false;
  savedState = { focus: saveFocus(), selection: saveSelection(), drafts: saveDrafts() };
});

on("htmx:after:swap", (event) => {
  if (!isUpdate(event) || !savedState) return;
  restoreFocus(savedState.focus);
  restoreSelection(savedState.selection);
  restoreDrafts(savedState.drafts, savedState.focus.element);
  savedState = null;
  // The tab's icon is outside #page, so it is copied from the logo.
  document.querySelector("link[rel=icon]").href = document.querySelector(".brand img").src;
});

function saveFocus() {
  const element = document.activeElement;
  return {
    element,
    item: element.closest("[data-item]"),
    caretStart: element.selectionStart,
    caretEnd: element.selectionEnd,
  };
}

function restoreFocus({ element, item, caretStart, caretEnd }) {
  if (!element.isConnected) {
    // The focused element is gone, as a button is after its action, so its card or row gets the focus.
    if (item?.isConnected) item.focus({ preventScroll: true });
  } else if (document.activeElement !== element) {
    element.focus({ preventScroll: true });
    if (typeof caretStart === "number") element.setSelectionRange(caretStart, caretEnd);
  }
}

function saveSelection() {
  const selection = getSelection();
  const { anchorNode, anchorOffset, focusNode, focusOffset } = selection;
  return { text: String(selection), anchorNode, anchorOffset, focusNode, focusOffset };
}

function restoreSelection({ text, anchorNode, anchorOffset, focusNode, focusOffset }) {
  if (!text || String(getSelection()) === text) return;
  if (!anchorNode?.isConnected || !focusNode?.isConnected) return;
  try {
    getSelection().setBaseAndExtent(anchorNode, anchorOffset, focusNode, focusOffset);
  } catch {
    // The text has become shorter than an offset, so the selection is lost.
  }
}

// saveDrafts leaves out a form that is being sent, because the server repeats its text if it rejects it.
// An input's data-draft says what its text is about.
function saveDrafts() {
  return all(`#page form[method=post] :is(${TYPED_FIELDS})`)
    .filter((input) => input.value && !formsInFlight.has(input.form))
    .map((input) => ({ input, key: input.dataset.draft }));
}

// restoreDrafts moves each draft that has lost its form to the input that now has its key, or else to a notice.
function restoreDrafts(drafts, focusedElement) {
  for (const { input, key } of drafts) {
    if (input.isConnected && input.dataset.draft === key) continue;
    const draft = { text: input.value, hasFocus: input === focusedElement };
    input.value = "";
    const destination = all("#page [data-draft]").find((other) => other.dataset.draft === key && !other.value);
    if (destination) {
      destination.value = draft.text;
      if (draft.hasFocus) destination.focus();
    } else {
      document.dispatchEvent(new CustomEvent("keep-draft", { detail: draft }));
    }
  }
}

// Forms

const formsInFlight = new WeakSet();

on("htmx:before:request", (event) => {
  const { sourceElement } = event.detail.ctx;
  formsInFlight.add(sourceElement);
  const previousError = sourceElement.querySelector(":scope > output");
  previousError?.replaceChildren();
});

on("htmx:finally:request", (event) => formsInFlight.delete(event.detail.ctx.sourceElement));

// The server triggers "accepted" on a form whose action has succeeded.
on("accepted", ({ target: form }) => {
  if (!(form instanceof HTMLFormElement)) return;
  form.reset();
  form.closest(".menu")?.removeAttribute("open");
});

on("change", ({ target }) => {
  if (target.matches("[data-submit-on-change] select")) target.form.requestSubmit();
});
