// This script handles the keyboard shortcuts.
// An "item" is an element with data-item: a card, a table row, or an entry on the attention page.

// These two are null on a page that has no shortcuts, such as the sign-in page.
const helpDialog = document.getElementById("keys");
const enabledCheckbox = document.getElementById("keys-on");

function visibleItems(within = document) {
  return [...within.querySelectorAll("[data-item]")].filter((item) => item.offsetParent);
}

const focusedItem = () => document.activeElement.closest("[data-item]");
const clickInFocusedItem = (selector) => focusedItem()?.querySelector(selector)?.click();

// An action can remove the focused item. The next j or k then focuses the item that has taken its index.
let lastFocusedIndex = 0;

document.addEventListener("focusin", () => {
  const item = focusedItem();
  if (item) lastFocusedIndex = visibleItems().indexOf(item);
});

function itemAtOffset(offset) {
  const items = visibleItems();
  const item = focusedItem();
  const index = item ? items.indexOf(item) + offset : lastFocusedIndex;
  return items[Math.max(0, Math.min(index, items.length - 1))];
}

const moveFocus = (offset) => itemAtOffset(offset)?.focus();

function moveFocusToColumn(offset) {
  const columns = [...document.querySelectorAll(".column")].filter((column) => visibleItems(column).length > 0);
  const index = columns.indexOf(focusedItem()?.closest(".column"));
  const column = columns[index + offset];
  if (column) visibleItems(column)[0].focus();
}

function unblockOrResume() {
  const scope = focusedItem() ?? document.getElementById("standing");
  scope?.querySelector("[data-release]")?.click();
}

// A person who believes that a field has the focus types words, and their letters must not act as shortcuts.
// So after a letter that did nothing, only the keys that move the focus work until the typing has paused.
const TYPING_PAUSE_MS = 1000;
let strayKeyAt = -Infinity;

function focusNote() {
  const isCardPage = document.getElementById("standing") !== null;
  const scope = (isCardPage ? focusedItem() : itemAtOffset(0)) ?? document.querySelector("main");
  // An open menu is searched first. The fields of a closed one cannot take the focus.
  const fields = [".menu[open]", ""].flatMap((within) => [...scope.querySelectorAll(`${within} input:not([type])`)]);
  const field = fields.find((field) => field.checkVisibility());
  if (field) {
    field.focus();
  } else {
    strayKeyAt = Date.now();
    document.dispatchEvent(new CustomEvent("show-notice", { detail: "no-field" }));
  }
}

function focusSearch() {
  const field = document.querySelector("input[type=search]");
  if (field) field.select();
  else location.assign("/#search");
}

function goToSection(key) {
  document.querySelector(`nav [data-key="${CSS.escape(key)}"]`)?.click();
}

// handleEscape closes the open menu, or else moves the focus out of a field.
function handleEscape(target) {
  const menu = document.querySelector(".menu[open]");
  const item = focusedItem();
  if (menu) {
    menu.removeAttribute("open");
    menu.querySelector("summary").focus();
  } else if (item) {
    item.focus();
  } else {
    target.blur();
  }
}

const shortcuts = {
  j: () => moveFocus(1),
  k: () => moveFocus(-1),
  l: () => moveFocusToColumn(1),
  h: () => moveFocusToColumn(-1),
  x: () => clickInFocusedItem("input[type=checkbox]"),
  u: unblockOrResume,
  r: focusNote,
  c: () => document.querySelector("[data-create]")?.click(),
  "/": focusSearch,
  "?": () => helpDialog.showModal(),
};

// After g, the next key names a section of the navigation bar.
let awaitingSectionKey = false;

function handleShortcut(event) {
  const { key } = event;
  const action = awaitingSectionKey ? () => goToSection(key) : shortcuts[key];
  const isUnusedLetter = !action && key !== "g" && /^\p{L}$/u.test(key);
  const onlyMoves = "hjkl".includes(key);
  if (isUnusedLetter || (Date.now() - strayKeyAt < TYPING_PAUSE_MS && !onlyMoves)) {
    strayKeyAt = Date.now();
    return;
  }
  awaitingSectionKey = !awaitingSectionKey && key === "g";
  // Holding u down must not repeat its action.
  if (!action || (event.repeat && key === "u")) return;
  event.preventDefault();
  action();
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
  if (!helpDialog || hasModifier || event.isComposing || target.closest("dialog[open]")) return;

  const isTyping = target.matches("input:not([type=checkbox]), textarea, select");
  if (key === "Escape") {
    strayKeyAt = -Infinity;
    handleEscape(target);
  } else if (key === "Enter" && target.matches("[data-item]")) {
    clickInFocusedItem("[data-open]");
  } else if (enabledCheckbox.checked && !isTyping) {
    handleShortcut(event);
  }
});

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-keys]")) helpDialog.showModal();
});

// Single-key shortcuts get in the way of speech input, so they can be turned off.
if (enabledCheckbox) {
  enabledCheckbox.checked = localStorage.getItem("keys") !== "off";
  enabledCheckbox.addEventListener("change", () => {
    localStorage.setItem("keys", enabledCheckbox.checked ? "on" : "off");
  });
}
