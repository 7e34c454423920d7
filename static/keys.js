// This script handles the keyboard shortcuts.
// An "item" is an element with data-item: a card, a table row, a line of a diff, or an entry on the attention page.

// These two are null on a page that has no shortcuts, such as the sign-in page.
const helpDialog = document.getElementById("keys");
const enabledCheckbox = document.getElementById("keys-on");

function visibleItems(within = document) {
  return [...within.querySelectorAll("[data-item]")].filter((item) => item.checkVisibility());
}

const focusedItem = () => document.activeElement.closest("[data-item]");
const clickInFocusedItem = (selector) => focusedItem()?.querySelector(selector)?.click();

// An action can remove the focused item. The next j or k then focuses the item that has taken its index.
let lastFocusedIndex = 0;

document.addEventListener("focusin", () => {
  const item = focusedItem();
  if (item) lastFocusedIndex = visibleItems().indexOf(item);
});

// indexNearFocus is for a focus that is on no item. Inside a diff, the next item is the line that follows it.
function indexNearFocus(items, offset) {
  const focus = document.activeElement;
  if (!focus.closest(".diff")) return lastFocusedIndex;
  const next = items.findIndex((item) => focus.compareDocumentPosition(item) & Node.DOCUMENT_POSITION_FOLLOWING);
  return offset < 0 ? next - 1 : next;
}

function itemAtOffset(offset) {
  const items = visibleItems();
  const item = focusedItem();
  const index = item ? items.indexOf(item) + offset : indexNearFocus(items, offset);
  return items[Math.max(0, Math.min(index, items.length - 1))];
}

const moveFocus = (offset) => itemAtOffset(offset)?.focus();

// moveFocusToColumn also switches to the column on a phone, which shows one at a time.
function moveFocusToColumn(offset) {
  const columns = [...document.querySelectorAll(".column:has([data-item])")];
  const index = columns.indexOf(focusedItem()?.closest(".column"));
  const column = columns[index + offset];
  if (!column) return;
  if (!column.checkVisibility()) document.getElementById("tab-" + column.dataset.status).click();
  visibleItems(column)[0].focus();
}

function moveFocusToFile(offset) {
  const files = [...document.querySelectorAll("details.diff")];
  const file = files[files.indexOf(document.activeElement.closest("details.diff")) + offset];
  file?.querySelector("summary").focus({ preventScroll: true });
  file?.scrollIntoView();
}

const isCodeLine = (element) => element.matches(".line");
const startComment = (line) => line.dispatchEvent(new Event("start-comment", { bubbles: true }));

function unblockOrResume() {
  const scope = focusedItem() ?? document.getElementById("standing");
  // A card's page may show several stopped steps, and then the key must not guess which one is meant.
  const buttons = scope?.querySelectorAll("[data-release]") ?? [];
  if (focusedItem() || buttons.length === 1) buttons[0]?.click();
}

// A person who believes that a field has the focus types words, and their letters must not act as shortcuts.
// So after a letter that did nothing, only the keys that move the focus work until the typing has paused.
const TYPING_PAUSE_MS = 1000;
let strayKeyAt = -Infinity;

const NOTE_FIELDS = ":is(input:not([type]), textarea.note)";

function focusNote() {
  const isCardPage = document.getElementById("standing") !== null;
  const scope = (isCardPage ? focusedItem() : itemAtOffset(0)) ?? document.querySelector("main");
  // An open menu is searched first. The fields of a closed one cannot take the focus.
  const fields = [".menu[open]", ""].flatMap((within) => [...scope.querySelectorAll(`${within} ${NOTE_FIELDS}`)]);
  const field = fields.find((field) => field.checkVisibility());
  if (field) {
    field.focus();
  } else {
    strayKeyAt = Date.now();
    document.dispatchEvent(new CustomEvent("show-notice", { detail: "no-field" }));
  }
}

function focusBulkBar() {
  const field = document.getElementById("bulk-note");
  if (field?.checkVisibility()) field.focus();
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
  } else if (target.closest("#bulk")) {
    itemAtOffset(0)?.focus();
  } else if (!target.closest(".editor")) {
    target.blur();
  }
}

const shortcuts = {
  j: () => moveFocus(1),
  k: () => moveFocus(-1),
  l: () => moveFocusToColumn(1),
  h: () => moveFocusToColumn(-1),
  x: () => clickInFocusedItem("input[type=checkbox]:not([name=fresh])"),
  b: focusBulkBar,
  u: unblockOrResume,
  r: () => (document.activeElement.matches("[data-comments] .line") ? startComment(focusedItem()) : focusNote()),
  n: () => moveFocusToFile(1),
  p: () => moveFocusToFile(-1),
  c: () => document.querySelector("[data-create]")?.click(),
  "/": focusSearch,
  "?": () => helpDialog.showModal(),
};

// These keys need something on the page. Without it, they are letters like any other.
const keyNeeds = { n: "details.diff", p: "details.diff", b: ".card .pick:checked" };
const shortcutFor = (key) => (key in keyNeeds && !document.querySelector(keyNeeds[key]) ? null : shortcuts[key]);

// After g, the next key names a section of the navigation bar.
let awaitingSectionKey = false;

function handleShortcut(event) {
  const { key } = event;
  const action = awaitingSectionKey ? () => goToSection(key) : shortcutFor(key);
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

// These work on a line of a diff even with the shortcuts turned off, because Tab reaches only the first line.
const lineKeys = { Enter: startComment, ArrowDown: () => moveFocus(1), ArrowUp: () => moveFocus(-1) };

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
  if (!helpDialog || hasModifier || event.isComposing || target.closest("dialog[open]")) return;

  const isTyping = target.matches("input:not([type=checkbox]), textarea, select");
  if (key === "Escape") {
    strayKeyAt = -Infinity;
    handleEscape(target);
  } else if (isCodeLine(target) && key in lineKeys) {
    event.preventDefault();
    lineKeys[key](target);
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
