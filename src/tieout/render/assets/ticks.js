
// The page of a tie-out. A click on a figure lists its ties, and lights the terms of the one that is chosen.
function light(panel, numbers) {
  for (const lit of panel.querySelectorAll(".term, .subject")) lit.classList.remove("term", "subject");
  const ticks = numbers.split(" ").map((number) => panel.querySelector(`[data-tick="${number}"]`)).filter(Boolean);
  ticks.forEach((tick, at) => tick.classList.add(at ? "term" : "subject"));
  return ticks;
}

function listTies(tick) {
  const panel = tick.closest(".ticks"), card = panel.querySelector(".workings");
  panel.ties ??= JSON.parse(panel.dataset.all);
  card.hidden = !tick.dataset.ties;
  card.replaceChildren(...(tick.dataset.ties?.split(" ") ?? []).map((index) => {
    const [holds, message, working, numbers] = panel.ties[index];
    const button = Object.assign(document.createElement("button"), { className: holds ? "holds" : "fails" });
    button.append(`${holds ? "✓" : "✗"} ${message}`);
    if (numbers.split(" ").length > 2) button.append(Object.assign(document.createElement("code"), { textContent: working }));
    button.addEventListener("click", () => followTie(button, numbers));
    button.dataset.numbers = numbers;
    return button;
  }));
  card.firstChild?.classList.add("chosen");
  return card.firstChild?.dataset.numbers;
}

// Choosing a tie whose figures stand far apart goes to one that is out of sight, and choosing it again goes back.
function followTie(button, numbers) {
  for (const other of button.parentElement.children) other.classList.toggle("chosen", other === button);
  const { top, bottom } = button.closest(".viewer").getBoundingClientRect();
  const isAway = (tick) => tick.getBoundingClientRect().bottom < top || tick.getBoundingClientRect().top > bottom;
  const away = light(button.closest(".ticks"), numbers).find(isAway);
  if (away) scrollToMark(away);
}

function showFinding(button) {
  const [first] = light(button.closest(".ticks"), button.dataset.light);
  if (!first) return;
  listTies(first);
  scrollToMark(first);
}

function beginTicks() {
  const first = document.querySelector(".ticks .finding [data-light]");
  if (first) showFinding(first);
}

document.addEventListener("click", ({ target }) => {
  const tick = target.closest(".tick[data-ties]"), button = target.closest("[data-light]");
  if (tick) light(tick.closest(".ticks"), listTies(tick));
  if (button) showFinding(button);
});
document.addEventListener("keydown", ({ key, target }) => key === "Enter" && target.matches(".tick") && target.click());
beginTicks();
