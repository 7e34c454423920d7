// This script fetches the lines of a diff as they come into view, and lets a person comment on one.

const on = (eventName, listener) => document.addEventListener(eventName, listener);
const all = (selector) => [...document.querySelectorAll(selector)];
const announce = (eventName, detail) => document.dispatchEvent(new CustomEvent(eventName, { detail }));

// Parts. An update of the page only sets each part's data-version, and its lines have the version that they show.

const isOutdated = (part) => part.dataset.version !== part.querySelector(".lines")?.dataset.version;

const nearView = new IntersectionObserver((entries) => {
  for (const { target: part, isIntersecting } of entries) {
    if (!isIntersecting || !part.checkVisibility()) continue;
    nearView.unobserve(part);
    part.dispatchEvent(new Event("fetch-part"));
  }
}, { rootMargin: "100% 0px" });

// A part whose request has failed is still outdated after the next update, and is then fetched again.
function watchParts() {
  nearView.disconnect();
  for (const part of all(".diff[open] .part").filter(isOutdated)) nearView.observe(part);
}

document.addEventListener("toggle", watchParts, { capture: true });

on("click", ({ target }) => {
  const link = target.closest(".file-list a");
  if (link) document.getElementById(link.hash.slice(1)).open = true;
});

// New comments. The server knows nothing of one until it is saved, so its editor is put back after each swap.

// editors maps the id of a line to { form, text }. An editor from before a reload has only its text at first.
const editors = new Map();
const textOf = ({ form, text }) => form?.elements.body.value ?? text;

function createEditor(line, text) {
  const form = line.closest(".lines").querySelector(".editor.new:not([data-line])").cloneNode(true);
  form.id = line.id + "-editor";
  form.dataset.line = line.id;
  form.elements.line.value = line.dataset.new ?? line.dataset.old;
  form.elements.old.checked = !line.dataset.new;
  form.elements.body.value = text;
  return form;
}

function attachEditor(line, editor) {
  editor.form ??= createEditor(line, editor.text);
  let previous = line;
  while (previous.nextElementSibling.matches("div.line-comment")) previous = previous.nextElementSibling;
  previous.after(editor.form);
  htmx.process(editor.form);
}

function closeEditor(form) {
  if (form.dataset.line) {
    editors.delete(form.dataset.line);
    form.remove();
  } else {
    form.reset();
    form.closest("details").open = false;
  }
}

// leaveEditor closes an editor, and gives the focus back to where its comment was started.
function leaveEditor(form) {
  const origin = document.getElementById(form.dataset.line) ?? form.closest("details")?.querySelector("summary");
  closeEditor(form);
  origin?.focus({ preventScroll: true });
  document.querySelector("[data-unsaved-comment]")?.remove();
}

function closeEmptyEditors() {
  for (const editor of editors.values()) {
    if (editor.form && !textOf(editor)) closeEditor(editor.form);
  }
}

function startComment(line) {
  closeEmptyEditors();
  if (!editors.has(line.id)) editors.set(line.id, { text: "" });
  const editor = editors.get(line.id);
  if (!editor.form?.isConnected) attachEditor(line, editor);
  editor.form.elements.body.focus({ preventScroll: true });
  editor.form.scrollIntoView({ block: "nearest" });
}

// restoreEditors moves the text to a notice if its file has left the page, as it does when the work changes.
function restoreEditors() {
  for (const [lineId, editor] of editors) {
    const line = document.getElementById(lineId);
    const part = document.getElementById(lineId.split("_")[0]);
    if (line && !editor.form?.isConnected) {
      attachEditor(line, editor);
    } else if (!part) {
      editors.delete(lineId);
      if (textOf(editor)) announce("keep-draft", { text: textOf(editor) });
    }
  }
}

const COMMENTABLE_LINE = "[data-comments] .line[data-item]";

on("click", ({ target }) => {
  const line = target.closest(COMMENTABLE_LINE);
  const cancelled = target.closest("[data-cancel]")?.form;
  if (cancelled) leaveEditor(cancelled);
  else if (line && getSelection().isCollapsed) startComment(line);
  else if (line) closeEmptyEditors(); // The person is selecting code, perhaps with a double click.
});

on("start-comment", ({ target }) => target.matches(COMMENTABLE_LINE) && startComment(target));

// The form's request for an update comes after this event, and would not reach the page if the form had left it.
on("accepted", ({ target }) => target.matches?.(".editor") && setTimeout(() => leaveEditor(target)));

document.addEventListener("toggle", ({ target }) => {
  const field = target.matches(".draft details[open]") && target.querySelector("textarea");
  if (!field) return;
  field.focus();
  field.selectionStart = field.value.length;
}, { capture: true });

on("keydown", (event) => {
  const form = event.target.closest(".editor");
  if (!form || event.isComposing) return;
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  if (event.key === "Escape" && !isUnsaved(form.elements.body)) leaveEditor(form);
});

// A decision waits until every comment is saved or cancelled, because it would go out without the others.

const isUnsaved = (field) => field.value.trim() !== field.defaultValue.trim();

function checkDecision(event) {
  const { ctx } = event.detail;
  if (!ctx.sourceElement.matches(".decision")) return;
  const unsaved = all(".editor textarea").find(isUnsaved);
  if (!unsaved) {
    ctx.confirm = ctx.request.submitter?.dataset.confirm;
    return;
  }
  event.preventDefault();
  for (const details of all("details")) details.open ||= details.contains(unsaved);
  unsaved.focus();
  announce("show-notice", "unsaved-comment");
}

on("htmx:config:request", checkDecision);

// On a phone the buttons are far from the field, beside which a missing reason is reported.
on("htmx:after:swap", ({ detail: { ctx } }) => {
  const form = ctx.sourceElement;
  if (form?.matches(".decision") && form.querySelector("output").textContent) form.elements.reason.focus();
});

// Swaps and page loads

let focusedField = null;

on("htmx:before:swap", () => (focusedField = document.activeElement.closest(".editor textarea")));

on("htmx:after:swap", ({ detail: { ctx } }) => {
  restoreEditors();
  if (document.activeElement === document.body) focusedField?.focus({ preventScroll: true });
  if (ctx.sourceElement?.id === "page") watchParts();
});

addEventListener("pagehide", () => {
  const texts = [...editors].map(([lineId, editor]) => [lineId, textOf(editor)]).filter(([, text]) => text);
  sessionStorage.setItem("unsaved-comments", JSON.stringify(texts));
});

addEventListener("pageshow", () => {
  const texts = JSON.parse(sessionStorage.getItem("unsaved-comments")) ?? [];
  sessionStorage.removeItem("unsaved-comments");
  // The sign-in page has no #page, and whoever signs in next may be someone else.
  if (!document.getElementById("page")) return;
  for (const [lineId, text] of texts) {
    if (!editors.has(lineId)) editors.set(lineId, { text });
  }
  restoreEditors();
  watchParts();
});
