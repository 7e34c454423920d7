// This script serves the page of a card with steps.

// A graph that is wider than its box opens at the step that matters most. After that, only the person scrolls it.

const graph = document.getElementById("graph");
const step = [".red", ".blue", ":not(.green)"].map((state) => graph?.querySelector(`.step${state}`)).find(Boolean);

if (step) {
  const middleOf = (element) => (({ left, width }) => left + width / 2)(element.getBoundingClientRect());
  graph.scrollLeft += middleOf(step) - middleOf(graph);
}

// An update may change a step of a plan that is out of sight, and with it what Approve plan would start.

const planVersion = () => document.getElementById("plan")?.dataset.version;
let shownVersion = planVersion();
let isOwnChange = false;

// An update can arrive before the answer to the form that has caused it.
document.addEventListener("htmx:before:request", ({ detail: { ctx } }) => {
  if (ctx.request.method === "POST") isOwnChange = true;
});

document.addEventListener("htmx:after:request", ({ detail: { ctx } }) => {
  if (ctx.request.method === "POST" && ctx.response.status >= 400) isOwnChange = false;
});

document.addEventListener("htmx:after:swap", () => {
  const version = planVersion();
  if (!version || version === shownVersion) return;
  if (shownVersion && !isOwnChange) document.dispatchEvent(new CustomEvent("show-notice", { detail: "plan-changed" }));
  shownVersion = version;
  isOwnChange = false;
});
