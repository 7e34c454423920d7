// Keeps a page current, and keeps an update from disturbing anyone. The pages work without any script.
const root = document.documentElement;
const on = (name, handle) => document.addEventListener(name, handle);
const all = (selector) => [...document.querySelectorAll(selector)];
const refresh = () => document.body.dispatchEvent(new Event("changed-state"));
const isUpdate = (event) => event.detail.ctx.sourceElement?.id === "page";

// A sign-in link is used by a POST, so that a chat's preview of it uses nothing up.
document.querySelector("form[data-submit-at-once]")?.submit();

// Notices

function notice(name) {
  return document.getElementById("notice-" + name).content.firstElementChild.cloneNode(true);
}
const showNotice = (name) => document.getElementById("notice").replaceChildren(notice(name));

function fadeGoodNews() {
  for (const news of all(".notice:not(.stopped, .lasting)")) setTimeout(() => news.remove(), 6000);
}

on("click", ({ target }) => {
  target.closest("[data-dismiss]")?.closest(".notice").remove();
  for (const menu of all(".menu[open]")) menu.open = menu.contains(target);
});

// The connection

// Each retry of the stream is refused too, but the notice comes once.
function signedOut() {
  if (root.dataset.link !== "signed-out") showNotice("signed-out");
  root.dataset.link = "signed-out";
}

on("htmx:sse:after:connection", () => {
  root.dataset.link = "live";
  document.querySelector("#notice [data-signed-out]")?.remove();
});
on("htmx:sse:error", (event) => {
  if (event.detail.status === 401) signedOut();
  else root.dataset.link = "offline";
});
on("htmx:error", (event) => {
  root.dataset.link = "offline";
  if (event.detail.ctx?.sourceElement?.matches("form")) showNotice("unreachable");
});
on("htmx:after:request", (event) => {
  const { status } = event.detail.ctx.response;
  if (isUpdate(event) && status === 401) {
    signedOut();
  } else if (isUpdate(event)) {
    root.dataset.link = status < 400 || status === 404 ? "live" : "offline";
    if (status === 404) showNotice("gone");
  } else if (status >= 500 && !event.detail.ctx.text.includes('class="notice') && event.detail.ctx.request.method === "POST") {
    event.preventDefault(); // this is a proxy's page, and not Andon's answer
    showNotice("unreachable");
  }
});

// Signing out wakes this page too, which must not tell its own user that the sign-in has ended.
let leaving = false;
on("submit", ({ target }) => { leaving ||= target.matches('[action="/logout"]'); });
on("htmx:before:request", (event) => leaving && event.preventDefault());
addEventListener("pageshow", () => { leaving = false; });

// A stream can die with no sign, and some things change only with time.
let updatedAt = Date.now();
setInterval(() => !document.hidden && Date.now() - updatedAt > 45000 && refresh(), 15000);
addEventListener("pageshow", (event) => event.persisted && refresh());

// An update waits while something is pressed or dragged, so that nothing moves under the pointer.

let held = false, owed = false;
for (const name of ["pointerdown", "dragstart", "dragover"]) {
  on(name, () => {
    clearTimeout(held);
    held = setTimeout(letGo, 1500); // not every press is seen to end
  });
}
for (const name of ["pointerup", "dragend"]) on(name, () => setTimeout(letGo));

function letGo() {
  clearTimeout(held);
  held = false;
  if (owed) refresh();
  owed = false;
}

// A log stands still while it is scrolled back or has a selection.

function holdLogs() {
  const selection = getSelection();
  for (const log of all(".log")) {
    const reading = log.scrollTop < -4 || (!selection.isCollapsed && selection.containsNode(log, true));
    if (log.firstElementChild.hasAttribute("hx-morph-skip") && !reading) refresh();
    log.firstElementChild.toggleAttribute("hx-morph-skip", reading);
  }
}
on("selectionchange", holdLogs);
document.addEventListener("scroll", holdLogs, true);

// What a morph does not keep by itself.

let before;
on("htmx:before:swap", (event) => {
  if (!isUpdate(event)) return;
  if ((owed = Boolean(held))) return event.preventDefault();
  const focus = document.activeElement, selection = getSelection();
  before = {
    focus,
    item: focus.closest("[data-item]"),
    caret: [focus.selectionStart, focus.selectionEnd],
    selected: String(selection),
    ends: [selection.anchorNode, selection.anchorOffset, selection.focusNode, selection.focusOffset],
    drafts: all("#page form[method=post] input:not([type])")
      .filter((input) => input.value && !sending.has(input.form))
      .map((input) => ({ input, topic: topicOf(input) })),
  };
});

on("htmx:after:swap", (event) => {
  fadeGoodNews();
  if (!isUpdate(event) || !before) return;
  const { focus, item, caret, selected, ends, drafts } = before;
  if (focus.isConnected && document.activeElement !== focus) {
    focus.focus({ preventScroll: true });
    if (typeof caret[0] === "number") focus.setSelectionRange(...caret);
  } else if (!focus.isConnected && item?.isConnected) {
    item.focus({ preventScroll: true }); // a button that was pressed has given way to another
  }
  if (selected && String(getSelection()) !== selected && ends[0]?.isConnected && ends[2]?.isConnected) {
    try { getSelection().setBaseAndExtent(...ends); } catch { /* the text has become shorter */ }
  }
  for (const { input, topic } of drafts) {
    if (!input.isConnected || topicOf(input) !== topic) rescue(input, topic, input === focus);
  }
  before = null;
  updatedAt = Date.now();
  readServerClock();
  document.querySelector("link[rel=icon]").href = document.querySelector(".brand img").src;
});

// A form can outlive its topic, and an answer to one question must not end up under the next.
const topicOf = (input) => input.dataset.draft ?? input.form.elements.seen?.value;

// rescue moves what was typed to the form that now has its topic, or else to a notice.
function rescue(draft, topic, focused) {
  let heir = all("#page [data-draft]").find((input) => input.dataset.draft === topic && !input.value);
  if (!heir) {
    const kept = notice("draft");
    document.getElementById("notices").prepend(kept);
    heir = kept.querySelector("textarea");
  }
  [heir.value, draft.value] = [draft.value, ""];
  if (focused) heir.focus();
}

// Forms. The server sends "accepted" to one whose action has happened.

const sending = new WeakSet(); // the server hands back what these hold, if it refuses them
on("htmx:before:request", ({ detail: { ctx } }) => {
  sending.add(ctx.sourceElement);
  ctx.sourceElement.querySelector(":scope > output")?.replaceChildren(); // the last refusal
});
on("htmx:finally:request", (event) => sending.delete(event.detail.ctx.sourceElement));

on("accepted", ({ target: form }) => {
  if (!(form instanceof HTMLFormElement)) return;
  form.reset();
  form.closest(".menu")?.removeAttribute("open");
});

on("change", ({ target }) => target.matches("[data-submit-on-change] select") && target.form.requestSubmit());

// Times, in the words that the server uses for them.

const units = [[86400, "d"], [3600, "h"], [60, "min"], [1, "s"]];

function rough(seconds) {
  const [size, name] = units.find(([size]) => seconds >= size) ?? [1, "s"];
  return `${Math.floor(seconds / size)} ${name}`;
}

// The server's clock decides, as a phone's may be minutes off.
let clockLead = 0;
function readServerClock() {
  clockLead = (document.getElementById("page")?.dataset.now ?? Date.now()) - Date.now();
}

function tick() {
  for (const time of all("time[datetime]")) {
    const ahead = (Date.parse(time.dateTime) - Date.now() - clockLead) / 1000;
    let words = "now";
    if ("age" in time.dataset) words = rough(Math.max(0, -ahead));
    else if (ahead >= 1) words = "in " + rough(ahead);
    else if (ahead <= -1) words = rough(-ahead) + " ago";
    if (time.textContent !== words) time.firstChild.data = words;
  }
}

on("mouseover", ({ target }) => {
  if (target.matches?.("time[datetime]")) target.title = new Date(target.dateTime).toLocaleString();
});

readServerClock();
fadeGoodNews();
setInterval(tick, 1000);
