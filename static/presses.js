// This script makes one press have one effect, on the thing that it was meant for.
//
// A person needs a moment to see that the page has changed. Until then, a control that has just appeared, moved or
// come to mean something else is "settling", and takes no press. Neither does the spot that has just been pressed.

"use strict";

const on = (eventName, listener) => document.addEventListener(eventName, listener, { capture: true });
const all = (selector) => [...document.querySelectorAll(selector)];

const CONTROLS = "button, .button, input[type=checkbox]";
const SETTLE_MS = 500;
// Two clicks this close together are on the same spot. A finger is less exact than a mouse.
const SAME_SPOT_PX = 16;
// This is less than the gap between two controls, so a smaller move cannot put one where another was.
const MOVED_PX = 4;

// Settling. The stylesheet lets the pointer pass through a control that has data-settling.

const settleTimers = new WeakMap();

function unsettle(control) {
  clearTimeout(settleTimers.get(control));
  control.toggleAttribute("data-settling", true);
  settleTimers.set(control, setTimeout(() => control.removeAttribute("data-settling"), SETTLE_MS));
}

function overlaps(control, { left, top, right, bottom }) {
  const box = control.getBoundingClientRect();
  return box.width > 0 && box.left <= right && left <= box.right && box.top <= bottom && top <= box.bottom;
}

const pointAt = ({ x, y }) => ({ left: x, right: x, top: y, bottom: y });

// unsettleArea includes the controls that something else covers, because that may be about to go.
function unsettleArea(area, except) {
  for (const control of all(CONTROLS)) {
    if (control !== except && overlaps(control, area)) unsettle(control);
  }
}

on("uncovered", ({ detail: area }) => unsettleArea(area));

// Swaps. The controls are compared before and after each one.

// meaningOf says what a control would do, and to which version of a card.
function meaningOf(control) {
  const { form, name, value, href } = control;
  return [form?.getAttribute("action"), form?.elements.if_version?.value, name, value, href].join(" ");
}

function describeControls() {
  return new Map(all(CONTROLS).map((control) => {
    const { x, y } = control.getBoundingClientRect();
    return [control, { x, y, meaning: meaningOf(control) }];
  }));
}

const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

// A press on the form that a person is typing in is meant for it, however a busy page moves it about.
function isBeingFilledIn(form) {
  const field = document.activeElement;
  return form?.contains(field) && field.matches("input:not([type]), textarea") && field.value !== "";
}

const controlsBeforeSwap = new WeakMap();
// changedAt holds when each control appeared or changed its meaning.
const changedAt = new WeakMap();

on("htmx:before:swap", ({ detail }) => controlsBeforeSwap.set(detail.ctx, describeControls()));

on("htmx:after:swap", ({ detail }) => {
  const before = controlsBeforeSwap.get(detail.ctx);
  for (const [control, is] of describeControls()) {
    const was = before.get(control);
    const changed = was?.meaning !== is.meaning;
    if (changed) changedAt.set(control, Date.now());
    if (changed || (distance(was, is) > MOVED_PX && !isBeingFilledIn(control.form))) unsettle(control);
  }
});

// Presses

// lastPress is the latest press of a control or a link. It has either the pointer's x and y, or a key.
let lastPress = null;
let lastKey = "";
// lastIntentAt is when the person last did something that shows them to be following the page, such as typing.
let lastIntentAt = 0;

const isRecent = (time) => Date.now() - time < SETTLE_MS;

// A press this soon after a form was sent may be the clumsy half of a double tap, so "nothing was done" would mislead.
const DOUBLE_TAP_MS = 800;
let submittedAt = 0;

on("submit", () => (submittedAt = Date.now()));

function refuse(event, { isRepeat }) {
  event.preventDefault();
  event.stopImmediatePropagation();
  if (isRepeat || Date.now() - submittedAt < DOUBLE_TAP_MS) return;
  document.dispatchEvent(new CustomEvent("show-notice", { detail: "moved" }));
}

// settlingControlUnder finds the control that a click has passed through. On the board, it reaches the card's link.
function settlingControlUnder({ target, x, y }) {
  const candidates = (target.closest(".card") ?? target).querySelectorAll("[data-settling]");
  return [...candidates].find((control) => overlaps(control, pointAt({ x, y })));
}

function checkPointerPress(event) {
  const { target, x, y } = event;
  const pressed = target.closest(`${CONTROLS}, a, summary`);
  const settling = settlingControlUnder(event);
  if (!pressed && !settling) return;

  const press = { x, y, at: Date.now(), control: pressed };
  const isRepeat = lastPress && distance(lastPress, press) <= SAME_SPOT_PX &&
    (isRecent(lastPress.at) || event.detail > 1 || document.readyState === "loading");
  // Ticking a box or opening a menu twice only undoes it, so that stays possible.
  const isUndo = pressed?.matches("input, summary") && pressed === lastPress?.control;
  lastPress = press;
  if (settling || (isRepeat && !isUndo)) {
    refuse(event, { isRepeat });
  } else {
    setTimeout(() => unsettleArea(pointAt(press), pressed.matches("input") ? pressed : null));
  }
}

// checkKeyPress ignores where a control is, because the focus moves with it.
function checkKeyPress(event) {
  const pressed = event.target.closest("button, a");
  if (!pressed) return;
  const isUnseen = (time) => isRecent(time) && time >= lastIntentAt;
  const isRepeat = lastPress?.key === lastKey && isUnseen(lastPress.at);
  lastPress = { key: lastKey, at: Date.now() };
  if (isRepeat || isUnseen(changedAt.get(pressed))) refuse(event, { isRepeat });
}

// A click that a key or a script has caused counts no clicks of the pointer.
on("click", (event) => (event.detail > 0 ? checkPointerPress(event) : checkKeyPress(event)));

const PRESS_KEYS = ["Enter", " ", "u"];

on("keydown", (event) => {
  lastKey = event.key;
  if (!PRESS_KEYS.includes(event.key)) lastIntentAt = Date.now();
  if (event.repeat && event.key === "Enter" && !event.target.matches("textarea:not(.note)")) event.preventDefault();
});

on("input", () => (lastIntentAt = Date.now()));

// The second click of a double click can land on the next page, so the last press is handed on to it.

const NAVIGATION_MS = 5000;

addEventListener("pagehide", () => sessionStorage.setItem("last-press", JSON.stringify(lastPress)));

lastPress = JSON.parse(sessionStorage.getItem("last-press"));
if (lastPress && Date.now() - lastPress.at < NAVIGATION_MS) {
  const spot = pointAt(lastPress);
  document.addEventListener("readystatechange", () => unsettleArea(spot), { once: true });
}

// Requests. A form keeps its request id until it has an answer, so that the server can recognise a repeat.

const requestIds = new WeakMap();
const isPost = (ctx) => ctx.request.method === "POST";

on("htmx:config:request", ({ detail: { ctx } }) => {
  if (!isPost(ctx)) return;
  const form = ctx.sourceElement;
  if (!requestIds.has(form)) requestIds.set(form, crypto.getRandomValues(new Uint32Array(4)).join("-"));
  ctx.request.headers["Andon-Request-Id"] = requestIds.get(form);
});

on("htmx:finally:request", ({ detail: { ctx } }) => {
  if (!isPost(ctx)) return;
  // A server error may be a proxy's, sent after Andon had acted. After a redirect, the form stays until the next page.
  const isOver = ctx.text !== undefined && ctx.response.status < 500 && !ctx.hx.redirect;
  if (isOver) requestIds.delete(ctx.sourceElement);
  // The answer may have closed a menu or a dialog, under a pointer that is still there.
  if (lastPress) unsettleArea(pointAt(lastPress));
});

// Whoever fills in a form anew means a new press, even with the same words.
on("input", ({ target }) => requestIds.delete(target.form));
