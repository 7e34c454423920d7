// The pages work without this script. It keeps them current, and keeps what is typed.
"use strict";

const root = document.documentElement;
const on = (name, handle) => document.addEventListener(name, handle);

// A sign-in link is used by a POST, so that a chat's preview of it uses nothing up.
document.querySelector("form[data-submit-at-once]")?.submit();

// The connection

on("htmx:sse:after:connection", () => { root.dataset.link = "live"; });
on("htmx:sse:error", (event) => {
  root.dataset.link = "offline";
  if (event.detail.status === 401) showNotice("signed-out");
});
on("htmx:error", (event) => {
  root.dataset.link = "offline";
  if (event.detail.ctx?.sourceElement?.matches("form")) showNotice("unreachable");
});
on("htmx:after:request", (event) => {
  if (event.detail.ctx.response?.status < 400 && root.dataset.link) root.dataset.link = "live";
});

// Notices

function showNotice(name) {
  const notice = document.getElementById("notice-" + name).content.cloneNode(true);
  document.getElementById("notice").replaceChildren(notice);
}

on("click", (event) => {
  event.target.closest("[data-dismiss]")?.closest(".notice").remove();
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!menu.contains(event.target)) menu.open = false;
  }
});

function fadeGoodNews() {
  for (const notice of document.querySelectorAll(".notice:not(.stopped, .lasting)")) setTimeout(() => notice.remove(), 6000);
}

// Forms. The server sends "accepted" to a form whose action has happened.

on("accepted", (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement)) return;
  form.reset();
  form.querySelector("output")?.replaceChildren();
  form.closest(".menu")?.removeAttribute("open");
});

on("change", (event) => {
  if (event.target.matches("[data-submit-on-change] select")) event.target.form.requestSubmit();
});

// Times, in the words that the server uses for them.

const units = [[86400, "d"], [3600, "h"], [60, "min"], [1, "s"]];

function rough(seconds) {
  const [size, name] = units.find(([size]) => seconds >= size) ?? [1, "s"];
  return `${Math.floor(seconds / size)} ${name}`;
}

// The server's clock decides, as a phone's may be minutes off.
let clockLead = 0;
const readServerClock = () => { clockLead = (document.getElementById("page")?.dataset.now ?? Date.now()) - Date.now(); };

function tick() {
  for (const time of document.querySelectorAll("time[datetime]")) {
    const ahead = (Date.parse(time.dateTime) - Date.now() - clockLead) / 1000;
    let words = "now";
    if ("age" in time.dataset) words = rough(Math.max(0, -ahead));
    else if (ahead >= 1) words = "in " + rough(ahead);
    else if (ahead <= -1) words = rough(-ahead) + " ago";
    if (time.textContent !== words) time.firstChild.data = words;
  }
}

on("mouseover", (event) => {
  if (event.target.matches?.("time[datetime]")) event.target.title = new Date(event.target.dateTime).toLocaleString();
});

on("htmx:after:swap", (event) => {
  if (event.detail.ctx.sourceElement?.id === "page") {
    readServerClock();
    document.querySelector("link[rel=icon]").href = document.querySelector(".brand img").src;
  }
  fadeGoodNews();
});

readServerClock();
fadeGoodNews();
setInterval(tick, 1000);
