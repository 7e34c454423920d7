// The keys. An item is whatever has data-item: a card, a row, or a thing that needs a person.
const help = document.getElementById("keys");
const switchedOn = document.getElementById("keys-on");
const items = (within = document) => [...within.querySelectorAll("[data-item]")].filter((item) => item.offsetParent);
const current = () => document.activeElement.closest("[data-item]");
const clickIn = (selector) => current()?.querySelector(selector)?.click();

// After an action its item is gone, and the next step starts from where it stood.
let lastPlace = 0;
document.addEventListener("focusin", () => { lastPlace = current() ? items().indexOf(current()) : lastPlace; });

function step(by) {
  const list = items();
  const place = current() ? list.indexOf(current()) + by : lastPlace;
  list[Math.max(0, Math.min(place, list.length - 1))]?.focus();
}

function stepColumn(by) {
  const columns = [...document.querySelectorAll(".column")].filter((column) => items(column).length);
  const next = columns[columns.indexOf(current()?.closest(".column")) + by];
  if (next) items(next)[0].focus();
}

function search() {
  const field = document.querySelector("input[type=search]");
  if (field) field.select();
  else location.assign("/#search");
}

const actions = {
  j: () => step(1),
  k: () => step(-1),
  l: () => stepColumn(1),
  h: () => stepColumn(-1),
  x: () => clickIn("input[type=checkbox]"),
  u: () => (current() ?? document.getElementById("standing"))?.querySelector("[data-release]")?.click(),
  r: () => (current() ?? document.querySelector("main")).querySelector("input:not([type])")?.focus(),
  c: () => document.querySelector("[data-create]")?.click(),
  "/": search,
  "?": () => help.showModal(),
};

let going = false;

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (!help || event.ctrlKey || event.metaKey || event.altKey || event.isComposing || target.closest("dialog[open]")) return;
  if (key === "Escape") {
    const menu = document.querySelector(".menu[open]");
    menu?.removeAttribute("open");
    return (menu?.firstElementChild ?? current() ?? { focus: () => target.blur() }).focus();
  }
  if (key === "Enter" && target.matches("[data-item]")) return clickIn("[data-open]");
  if (!switchedOn.checked || target.matches("input:not([type=checkbox]), textarea, select")) return;

  const action = going ? () => document.querySelector(`nav [data-key="${CSS.escape(key)}"]`)?.click() : actions[key];
  going = !going && key === "g";
  if (action && !(event.repeat && key === "u")) {
    event.preventDefault();
    action();
  }
});

document.addEventListener("click", ({ target }) => target.closest("[data-keys]") && help.showModal());

// Single keys get in the way of speech input, so they can be turned off.
if (switchedOn) {
  switchedOn.checked = localStorage.getItem("keys") !== "off";
  switchedOn.addEventListener("change", () => localStorage.setItem("keys", switchedOn.checked ? "on" : "off"));
}
