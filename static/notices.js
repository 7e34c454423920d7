// This script manages the notices at the edge of the page.
//
// #notice holds the result of the latest action, and the next result replaces it. A notice with something that cannot
// be shown again, such as a new secret or typed text, is "kept": it moves aside, and stays until it is dismissed.

const on = (eventName, listener) => document.addEventListener(eventName, listener);
const all = (selector) => [...document.querySelectorAll(selector)];

// These two are null on a page that has no notices, such as the sign-in page.
const noticeArea = document.getElementById("notices");
const latestResult = document.getElementById("notice");

const SUCCESS_NOTICE_MS = 6000;
// A link must be reached as well as read.
const LINK_NOTICE_MS = 30000;

function createNotice(name) {
  const template = document.getElementById("notice-" + name);
  return template.content.firstElementChild.cloneNode(true);
}

function removeNotice(notice) {
  document.dispatchEvent(new CustomEvent("uncovered", { detail: notice.getBoundingClientRect() }));
  notice.remove();
}

function expireSuccessNotices() {
  for (const notice of all(".notice:not(.stopped, .lasting)")) {
    const delay = notice.querySelector("a") ? LINK_NOTICE_MS : SUCCESS_NOTICE_MS;
    setTimeout(() => notice.isConnected && removeNotice(notice), delay);
  }
}

on("click", ({ target }) => {
  const notice = target.closest("[data-dismiss]")?.closest(".notice");
  if (notice) removeNotice(notice);
});

// hasOnlyCopy reports whether an error repeats typed text that is no longer in any field.
function hasOnlyCopy(notice) {
  if (!notice.matches("[data-typed]")) return false;
  const typed = notice.querySelector("pre").textContent;
  return !all("input:not([type]), textarea").some((field) => field.value && typed.includes(field.value));
}

// moveKeptNoticeAside makes room for the next result.
function moveKeptNoticeAside() {
  const notice = latestResult.firstElementChild;
  if (!notice) return;
  if (hasOnlyCopy(notice)) notice.toggleAttribute("data-keep", true);
  if (notice.matches("[data-keep]")) latestResult.before(notice);
}

on("htmx:before:swap", ({ detail: { ctx } }) => {
  if (ctx.request.method === "POST") moveKeptNoticeAside();
});

// Of two secrets on the screen, a person could give the receiver the one that is about to expire.
function removeOutdatedNotices() {
  const name = latestResult?.firstElementChild?.dataset.keep;
  for (const notice of all("#notices > [data-keep]")) {
    if (name && notice.dataset.keep === name) removeNotice(notice);
  }
}

on("htmx:after:swap", removeOutdatedNotices);
on("htmx:after:swap", expireSuccessNotices);

on("show-notice", ({ detail: name }) => {
  if (!noticeArea) return;
  moveKeptNoticeAside();
  latestResult.replaceChildren(createNotice(name));
});

on("keep-draft", ({ detail: { text, hasFocus } }) => {
  const notice = createNotice("draft");
  noticeArea.prepend(notice);
  const field = notice.querySelector("textarea");
  field.value = text;
  if (hasFocus) field.focus();
});

// Kept notices follow the person from page to page in this tab, until they sign out.

function saveKeptNotices() {
  moveKeptNoticeAside();
  for (const field of noticeArea.querySelectorAll("textarea")) field.textContent = field.value;
  // The timer that would end this state does not reach the next page.
  for (const button of all("#notices [data-settling]")) button.removeAttribute("data-settling");
  const kept = [...all("#notices [data-keep]").map((notice) => notice.outerHTML),
    ...all("template[data-keep-on-leaving]").map((template) => template.innerHTML)];
  sessionStorage.setItem("kept-notices", kept.join(""));
}

function restoreKeptNotices() {
  // A page from the back-forward cache still has the notices that it had when it was left.
  for (const notice of all("#notices [data-keep]")) notice.remove();
  noticeArea.insertAdjacentHTML("afterbegin", sessionStorage.getItem("kept-notices") ?? "");
  sessionStorage.removeItem("kept-notices");
}

on("submit", ({ target }) => {
  if (target.matches('[action="/logout"]')) removeEventListener("pagehide", saveKeptNotices);
});

if (noticeArea) {
  addEventListener("pagehide", saveKeptNotices);
  addEventListener("pageshow", restoreKeptNotices);
} else if (location.pathname === "/login") {
  sessionStorage.removeItem("kept-notices"); // Whoever signs in next may be someone else.
}

expireSuccessNotices();
