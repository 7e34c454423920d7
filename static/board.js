// This script lets a person drag and select cards on the board.
// Each card's data-moves attribute says which action takes it to which column.

const on = (eventName, listener) => document.addEventListener(eventName, listener);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

// A form names a card by its id, an @ and its version.
const idOf = (cardValue) => cardValue.split("@")[0];

// Dragging

let draggedCard = null;

// moveTo returns the move that takes the dragged card to a column, or undefined if there is none.
function moveTo(column) {
  return draggedCard?.moves[column?.dataset.status];
}

// The target of a drag event can be a text node, which has no closest method.
const columnUnder = (event) => event.target.closest?.(".column");

on("dragstart", ({ target, dataTransfer }) => {
  // Text can be dragged out of a card's field too, which is not a drag of the card.
  if (!target.matches?.(".card[data-moves]")) return;
  draggedCard = {
    value: target.dataset.card,
    title: target.querySelector("h3").innerText,
    moves: JSON.parse(target.dataset.moves),
  };
  dataTransfer.effectAllowed = "move";
  dataTransfer.setData("text/plain", idOf(draggedCard.value));
  for (const column of all(".column")) column.classList.add(moveTo(column) ? "takes" : "refuses");
});

// Cancelling dragover tells the browser that a drop is allowed.
on("dragover", (event) => {
  if (moveTo(columnUnder(event))) event.preventDefault();
});

on("dragend", () => {
  draggedCard = null;
  for (const column of all(".column")) column.classList.remove("takes", "refuses");
});

on("drop", (event) => {
  const move = moveTo(columnUnder(event));
  if (!move) return;
  event.preventDefault();
  const dialog = document.getElementById("move");
  fillMoveDialog(dialog, draggedCard, move);
  if (move.prompt || move.stops) dialog.showModal();
  else dialog.querySelector("form").requestSubmit();
});

function fillMoveDialog(dialog, card, move) {
  const fields = dialog.querySelector("form").elements;
  // The note is kept if this is another try at the same move.
  if (idOf(fields.card.value) !== idOf(card.value) || fields.verb.value !== move.verb) fields.note.value = "";
  fields.card.value = card.value;
  fields.verb.value = move.verb;

  const prompt = move.prompt ?? "";
  fields.note.hidden = !prompt;
  fields.note.disabled = !prompt;
  fields.note.placeholder = prompt;
  fields.note.ariaLabel = prompt;

  fields.fresh.checked = false;
  dialog.querySelector(".start-over").hidden = !move.fresh;
  // Otherwise that checkbox would get the focus, and a stray Enter there would stop the worker.
  dialog.querySelector("[data-close]").autofocus = !prompt;

  dialog.querySelector("output").replaceChildren();
  dialog.querySelector("h2").textContent = `${move.label} “${card.title}”`;
  dialog.querySelector(".primary").textContent = move.label;
  dialog.querySelector("[data-stops]").textContent = move.stops ?? "";
  dialog.querySelector("[data-stops]").hidden = !move.stops;
}

// An error in the note is shown in the dialog. Any other result is a notice, which an open dialog would cover.
on("htmx:finally:request", (event) => {
  if (event.detail.ctx.sourceElement.id !== "move-form") return;
  const dialog = document.getElementById("move");
  if (dialog.querySelector("output").textContent) dialog.showModal();
  else dialog.close();
});

on("click", ({ target }) => target.closest("[data-close]")?.closest("dialog").close());

// Selecting

const cardCheckboxes = (within) => all(".card input[name=card]", within);

// holdTickedVersions keeps each ticked box at the version that its card had when it was ticked, so that the server
// refuses a card that has changed since. Updates skip such a box. It returns the number of cards that have changed.
function holdTickedVersions() {
  let changed = 0;
  for (const checkbox of cardCheckboxes()) {
    const card = checkbox.closest(".card");
    if (!checkbox.checked) checkbox.value = card.dataset.card;
    checkbox.toggleAttribute("hx-morph-skip", checkbox.checked);
    if (card.classList.toggle("changed", checkbox.value !== card.dataset.card)) changed++;
  }
  return changed;
}

// A card can leave the part of its column that is shown, and take its tick with it.
let tickedBeforeSwap = [];
let droppedTicks = 0;

on("htmx:before:swap", () => (tickedBeforeSwap = cardCheckboxes().filter((checkbox) => checkbox.checked)));

on("htmx:after:swap", () => {
  droppedTicks += tickedBeforeSwap.splice(0).filter((checkbox) => !checkbox.isConnected).length;
});

// showSelection updates the count in the bulk bar, and the checkbox at the top of each column.
function showSelection() {
  const changed = holdTickedVersions();
  const ticked = all(".card input[name=card]:checked");
  // A phone shows one column, but the bar acts on the ticks in all of them.
  const elsewhere = ticked.filter((checkbox) => !checkbox.checkVisibility()).length;
  if (ticked.length === 0) droppedTicks = 0;
  const label = document.getElementById("picked");
  if (label) {
    label.textContent = `${ticked.length} selected`;
    if (elsewhere > 0) label.textContent += `, ${elsewhere} in other columns`;
    if (changed > 0) label.textContent += `, ${changed} changed since`;
    if (droppedTicks > 0) label.textContent += `, and ${droppedTicks} no longer shown`;
  }
  for (const columnCheckbox of all("[data-pick-column]")) {
    const checkboxes = cardCheckboxes(columnCheckbox.closest(".column"));
    columnCheckbox.checked = checkboxes.length > 0 && checkboxes.every((checkbox) => checkbox.checked);
  }
}

on("change", ({ target }) => {
  if (target.matches("[data-pick-column]")) {
    for (const checkbox of cardCheckboxes(target.closest(".column"))) checkbox.checked = target.checked;
  }
  showSelection();
});

on("htmx:after:swap", showSelection);

// These events fire before the checkboxes are cleared, and before another column is shown.
for (const eventName of ["reset", "followed-in-place"]) on(eventName, () => setTimeout(showSelection));

addEventListener("resize", showSelection);

// describeStoppedWorkers says which workers a button of the bulk bar stops. It is undefined if there are none.
function describeStoppedWorkers(button) {
  const cards = all(".card:has(input[name=card]:checked)").map((card) => card.dataset);
  if (!button.matches("[data-stops]")) {
    const moves = cards.flatMap((card) => Object.values(JSON.parse(card.moves)));
    return moves.find((move) => move.verb === button.value && move.stops)?.stops;
  }
  // A card counts the workers of its steps too.
  const ids = new Set(cards.map((card) => idOf(card.card)));
  const running = cards.filter((card) => !ids.has(card.partOf)).reduce((n, card) => n + Number(card.workers), 0);
  if (running > 0) return `This stops ${running} running ${running === 1 ? "worker" : "workers"}.`;
}

// A bulk action asks for confirmation only if it would stop a worker.
on("htmx:config:request", (event) => {
  const { ctx } = event.detail;
  const stops = event.target.id === "bulk" && ctx.request.submitter && describeStoppedWorkers(ctx.request.submitter);
  if (stops) ctx.confirm = `${stops} Continue?`;
});

showSelection();
