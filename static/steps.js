// A graph that is wider than its box opens at the step that matters most. After that, only the person scrolls it.

const graph = document.getElementById("graph");
const step = [".red", ".blue", ":not(.green)"].map((state) => graph?.querySelector(`.step${state}`)).find(Boolean);

if (step) {
  const middleOf = (element) => (({ left, width }) => left + width / 2)(element.getBoundingClientRect());
  graph.scrollLeft += middleOf(step) - middleOf(graph);
}
