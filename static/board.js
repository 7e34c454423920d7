// Dragging and selecting on the board. The server says on each card which verb takes it to which column.
const on = (name, handle) => document.addEventListener(name, handle);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

// Dragging

let dragged;
const moveTo = (column) => dragged?.moves[column?.dataset.status];

on("dragstart", ({ target, dataTransfer }) => {
  const card = target.closest?.(".card[data-moves]");
  if (card !== target) return; // text can be dragged out of a card's field too
  dragged = { id: card.dataset.id, title: card.querySelector("h3").innerText, moves: JSON.parse(card.dataset.moves) };
  dataTransfer.effectAllowed = "move";
  dataTransfer.setData("text/plain", dragged.id);
  for (const column of all(".column")) column.classList.add(moveTo(column) ? "takes" : "refuses");
});

on("dragover", (event) => moveTo(event.target.closest?.(".column")) && event.preventDefault());

on("dragend", () => {
  dragged = null;
  for (const column of all(".column")) column.classList.remove("takes", "refuses");
});

on("drop", (event) => {
  const move = moveTo(event.target.closest?.(".column"));
  if (!move) return;
  event.preventDefault();
  const dialog = document.getElementById("move"), form = dialog.querySelector("form"), { card, verb, seen, note } = form.elements;
  if (card.value !== dragged.id || verb.value !== move.verb) note.value = "";
  [card.value, verb.value, seen.value] = [dragged.id, move.verb, move.seen];
  form.querySelector("output").replaceChildren();
  note.hidden = note.disabled = !move.prompt;
  note.placeholder = note.ariaLabel = move.prompt ?? "";
  dialog.querySelector("h2").textContent = `${move.label} “${dragged.title}”`;
  dialog.querySelector(".primary").textContent = move.label;
  dialog.querySelector("[data-stops]").hidden = !move.stops;
  if (move.prompt || move.stops) dialog.showModal();
  else form.requestSubmit();
});

// A refusal of the note shows in the dialog. Any other is a notice, which the dialog would cover.
on("htmx:finally:request", ({ detail: { ctx } }) => {
  if (ctx.sourceElement.id !== "move-form") return;
  const dialog = document.getElementById("move");
  if (dialog.querySelector("output").textContent) dialog.showModal();
  else dialog.close();
});

// Selecting

const picked = () => all(".card input[name=card]:checked");

function count() {
  const label = document.getElementById("picked");
  if (label) label.textContent = `${picked().length} selected`;
  for (const box of all("[data-pick-column]")) {
    const boxes = all(".card input[name=card]", box.closest(".column"));
    box.checked = boxes.length > 0 && boxes.every((one) => one.checked);
  }
}

on("change", ({ target }) => {
  if (target.matches("[data-pick-column]")) {
    for (const box of all(".card input[name=card]", target.closest(".column"))) box.checked = target.checked;
  }
  count();
});
on("htmx:after:swap", count);
on("reset", () => setTimeout(count));
on("click", ({ target }) => target.closest("[data-close]")?.closest("dialog").close());

// Only what stops a worker asks first.
on("htmx:config:request", ({ target, detail: { ctx } }) => {
  const running = picked().filter((box) => box.closest("#column-running")).length;
  if (target.id === "bulk" && running && ctx.request.submitter?.matches("[data-stops]")) {
    ctx.confirm = `This stops ${running} running ${running === 1 ? "worker" : "workers"}. Go on?`;
  }
});
count();
