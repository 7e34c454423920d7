// This script switches between the board's columns on a phone, extends them, and decides when an empty one folds.
// Updates leave data-chosen and data-held-open alone, so neither changes under a person's hands.

const on = (eventName, listener) => document.addEventListener(eventName, listener);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

function markChosenTab() {
  const chosen = document.querySelector(".column[data-chosen]")?.dataset.status;
  for (const tab of all("#column-tabs a")) tab.ariaCurrent = tab.dataset.status === chosen ? "true" : null;
}

on("htmx:after:swap", markChosenTab);

// extended is the column whose Show more has been pressed, with the number of cards that it had.
let extended = null;

on("followed-in-place", ({ target: link }) => {
  const column = link.closest(".column");
  if (column) {
    extended = { link, column, shown: all(".card", column).length };
  } else if (link.closest("#column-tabs")) {
    for (const { dataset } of all(".column")) {
      if (dataset.status === link.dataset.status) dataset.chosen = "";
      else delete dataset.chosen;
    }
    markChosenTab();
  }
});

// A filter keeps the chosen column, even if the update that writes it into the form has not yet arrived.
on("formdata", ({ target, formData }) => {
  const column = new URLSearchParams(location.search).get("column");
  if (target.id === "filters" && column) formData.set("column", column);
});

// The focus goes on to the first of the new cards, unless the person has moved it meanwhile.
on("htmx:after:swap", () => {
  const firstNew = extended && all(".card", extended.column)[extended.shown];
  if (!firstNew) return;
  if ([extended.link, document.body].includes(document.activeElement)) firstNew.focus();
  extended = null;
});

// Ready and Running empty and fill all the time. If they folded each time, no card would hold still for a press.
const HOLD_OPEN_MS = 60000;
const filledAt = new WeakMap();

on("htmx:before:swap", (event) => {
  if (event.defaultPrevented) return;
  for (const column of all(".column")) {
    if (!column.matches(".vacant")) filledAt.set(column, Date.now());
    column.toggleAttribute("data-held-open", Date.now() - filledAt.get(column) < HOLD_OPEN_MS);
  }
});
