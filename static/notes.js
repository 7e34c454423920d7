// This script has Enter in a note press its form's first button, as it does in a field of one line.
// A touch keyboard has no Shift-Enter, so there Enter breaks the line.

const touchScreen = matchMedia("(pointer: coarse)");
// Safari ends a composition before the Enter that confirms it, and only this key code tells that Enter apart.
const COMPOSITION_KEY_CODE = 229;

document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !event.target.matches("textarea.note")) return;
  if (event.isComposing || event.keyCode === COMPOSITION_KEY_CODE || event.shiftKey || event.repeat) return;
  if (touchScreen.matches && !event.ctrlKey && !event.metaKey) return;
  event.preventDefault();
  event.target.form.querySelector("button:not([type])").click();
});
