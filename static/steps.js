// This script serves the page of a card with steps.

// A graph that is wider than its box opens at the step that matters most. After that, only the person scrolls it.

const graph = document.getElementById("graph");
const step = [".red", ".blue", ":not(.green)"].map((state) => graph?.querySelector(`.step${state}`)).find(Boolean);

if (step) {
  const middleOf = (element) => (({ left, width }) => left + width / 2)(element.getBoundingClientRect());
  graph.scrollLeft += middleOf(step) - middleOf(graph);
}

// An update may change a step of a plan that is out of sight, and with it what Approve plan would start.

const on = (eventName, listener) => document.addEventListener(eventName, listener);
const planVersion = () => document.getElementById("plan")?.dataset.version;
let shownVersion = planVersion();

// A change is the person's own from when they send a form until the first update that was requested after its answer.
let isOwnChange = false;
let isSending = false;
const updatesAfterAnswer = new WeakSet();

on("htmx:before:request", ({ detail: { ctx } }) => {
  if (ctx.request.method === "POST") isOwnChange = isSending = true;
  else if (ctx.sourceElement.id === "page" && !isSending) updatesAfterAnswer.add(ctx);
});

on("htmx:after:request", ({ detail: { ctx } }) => {
  if (ctx.request.method !== "POST") return;
  isSending = false;
  isOwnChange = ctx.response.status < 400;
});

on("htmx:after:swap", ({ detail: { ctx } }) => {
  const version = planVersion();
  if (shownVersion && version && version !== shownVersion && !isOwnChange) {
    document.dispatchEvent(new CustomEvent("show-notice", { detail: "plan-changed" }));
  }
  shownVersion = version ?? shownVersion;
  if (updatesAfterAnswer.has(ctx)) isOwnChange = false;
});

// A removed step takes the focus with it. The step that takes its place gets the focus, but its buttons do not.

const planSteps = () => [...document.querySelectorAll(".plan-step")];
let focusedStep = null;

on("htmx:before:swap", () => {
  const element = document.activeElement.closest(".plan-step");
  focusedStep = element && { element, index: planSteps().indexOf(element) };
});

on("htmx:after:swap", () => {
  if (!focusedStep || focusedStep.element.isConnected) return;
  (planSteps()[focusedStep.index] ?? planSteps().at(-1))?.focus();
  focusedStep = null;
});
