// Accepting a checked draft's corrections, and taking them back. The verdicts stay those of the text that was checked.
import { $, all } from "./common.js";

const buttons = () => all("#verdicts [data-accept]");
const isAccepted = (button) => button.ariaPressed === "true";

// Each by its edits, which mean the same whenever that text is checked.
export const offered = () => buttons().map((button) => button.dataset.edits);
export const accepted = () => buttons().filter(isAccepted).map((button) => button.dataset.edits);

export function accept(corrections) {
  for (const button of buttons()) {
    button.ariaPressed = corrections.includes(button.dataset.edits);
    button.textContent = isAccepted(button) ? "Undo" : "Accept";
  }
  const numbers = buttons().filter(isAccepted).map((button) => button.dataset.accept);
  for (const part of all("#verdicts [data-fix]")) {
    part.classList.toggle("accepted", part.dataset.fix.split(" ").some((number) => numbers.includes(number)));
  }
  const count = buttons().length;
  $("#accepted").textContent = count ? `${numbers.length} of ${count} correction${count > 1 ? "s" : ""} accepted` : "Choose a number to see why.";
  $("#fix").hidden = numbers.length === count;
  $("#again").hidden = !numbers.length;
}

export function corrected(text, corrections) {
  const letters = [...text]; // offsets count code points
  const edits = [...new Set(corrections.flatMap((edits) => JSON.parse(edits).map((edit) => JSON.stringify(edit))))];
  let done = 0, written = "";
  for (const [start, end, words] of edits.map((edit) => JSON.parse(edit)).sort((a, b) => a[0] - b[0] || a[1] - b[1])) {
    if (start < done) continue;
    written += letters.slice(done, start).join("") + words;
    done = end;
  }
  return written + letters.slice(done).join("");
}
