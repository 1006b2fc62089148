"use strict";

// Anything with data-marks lights those marks in its panel's viewer.
function show(control) {
  const panel = control.closest(".panel");
  const viewer = panel.querySelector(".viewer");
  const wanted = new Set(control.dataset.marks.split(" "));
  for (const chosen of panel.querySelectorAll(".chosen")) chosen.classList.remove("chosen");
  control.classList.add("chosen");
  for (const mark of viewer.querySelectorAll("[data-mark]")) mark.classList.toggle("lit", wanted.has(mark.dataset.mark));
  for (const figure of viewer.querySelectorAll("figure")) figure.hidden = !figure.querySelector(".lit");
  const first = viewer.querySelector(`[data-mark="${[...wanted][0]}"]`);
  viewer.querySelector(".hint").hidden = Boolean(first);
  if (first) scrollToMark(first);
}

function scrollToMark(mark) {
  const viewer = mark.closest(".viewer");
  viewer.scrollTop += mark.getBoundingClientRect().top - viewer.getBoundingClientRect().top - viewer.clientHeight / 2;
  viewer.scrollLeft += mark.getBoundingClientRect().right - viewer.getBoundingClientRect().right + 60;
}

function open(entry) {
  for (const other of entry.closest(".panel").querySelectorAll("details[open]")) other.open = false;
  entry.open = true;
  entry.scrollIntoView({ block: "nearest" });
  show(entry);
}

function explain(number) {
  const panel = number.closest(".panel");
  const verdict = panel.querySelector(`[data-verdict="${number.dataset.number}"]`);
  for (const other of panel.querySelectorAll(".verdict")) other.hidden = other !== verdict;
  show(verdict);
  number.classList.add("chosen");
}

// A panel starts at what most needs a look.
function begin(panel) {
  const start = [".entry.review", ".entry.noted", ".entry", ".fact"].map((kind) => panel.querySelector(kind)).find(Boolean);
  const number = [".contradicted", ".unsupported", ".uncited", ""].map((kind) => panel.querySelector(`.number${kind}`)).find(Boolean);
  if (start) (start.matches("details") ? open : show)(start);
  if (number) explain(number);
}

function choose(index) {
  document.querySelectorAll(".panel").forEach((panel, at) => {
    panel.hidden = at !== index;
    if (at === index) begin(panel);
  });
}

document.addEventListener("click", (event) => {
  const summary = event.target.closest("[data-marks] > summary");
  const box = event.target.closest(".box");
  const button = box
    ? box.closest(".panel").querySelector(`button[data-marks="${box.dataset.mark}"]`)
    : event.target.closest("button[data-marks]");
  const goal = event.target.closest("[data-goto]");
  if (event.target.closest(".number")) {
    explain(event.target.closest(".number"));
  } else if (goal) {
    const number = goal.closest(".panel").querySelector(`[data-number="${goal.dataset.goto}"]`);
    explain(number);
    number.scrollIntoView({ block: "nearest" });
  } else if (event.target.closest(".closer")) {
    event.target.closest(".panel").classList.remove("drawn");
  } else if (event.target.closest(".drawer .sheet") && !button) {
    event.target.closest("figure").classList.toggle("zoomed");
    scrollToMark(event.target.closest("figure").querySelector(".lit"));
  } else if (summary && !summary.parentElement.open) {
    event.preventDefault();
    open(summary.parentElement);
  } else if (button) {
    for (const panel of document.querySelectorAll(".drawer")) panel.classList.toggle("drawn", panel.contains(button));
    show(button);
    button.scrollIntoView({ block: "nearest" });
  }
});

document.getElementById("choice")?.addEventListener("change", (event) => choose(event.target.selectedIndex));
choose(0);
