import { $, all, fill, post } from "./common.js";
import { followEvidence, loadItem } from "./item.js";

const id = Number($("#item")?.dataset.id);
const isQueued = $("#item")?.dataset.review === "open";
const OF_THE_CASE = ["creditor", "client_name", "reference"];
let isBusy = false;
let clicked = null; // the control that the pointer was last on
let isByKeys = false;

// One thing at a time, so that a key pressed twice cannot decide twice.
const alone = (work) => async () => {
  if (isBusy) return;
  isBusy = true;
  try {
    await work();
  } catch (error) {
    isBusy = false;
    throw error;
  }
};

async function takeNext(skipped) {
  const skip = id ? [...JSON.parse(sessionStorage.skipped ?? "[]"), ...skipped].slice(-1000) : [];
  sessionStorage.skipped = JSON.stringify(skip);
  const response = await post("/api/review/take", { skip });
  if (response.status === 204 && !id) throw new Error("others hold everything that waits; try again later");
  location.assign(response.status === 204 ? "/review" : `/review/${(await response.json()).id}`);
}

async function decide(action, more) {
  const revision = Number($("#decision").dataset.revision);
  const item = await (await post(`/api/review/${id}/${action}`, { revision, ...more })).json();
  sessionStorage.decided = `${$("h1").textContent} was ${item.review}.`;
  if (item.review === "open") {
    sessionStorage.decided = "It is saved, but now its debt is unclear.";
    location.reload();
  } else if (isQueued) await takeNext([]);
  else location.assign(`/documents/${id}`);
}

// A correction that the server doubts is shown once more, and Enter goes back to it.
async function save(confirm) {
  try {
    await (corrections() ? decide("correct", { values: corrections(), confirm }) : decide("approve"));
  } catch (error) {
    if (error.response?.status !== 428) throw error;
    $("#doubt .finding").textContent = `${error.message.slice(0, error.message.lastIndexOf(";"))}.`;
    Object.assign($("#doubt"), { returnValue: "" }).showModal();
    isBusy = false;
  }
}

// What differs from the values that stand.
function corrections() {
  const changed = all(".choice").flatMap((choice) => {
    const typed = $("input", choice)?.value.trim();
    const picked = $("[aria-pressed=true]:not([data-current])", choice);
    return typed || picked ? [[choice.dataset.name, typed || JSON.parse(picked.dataset.value)]] : [];
  });
  return changed.length ? Object.fromEntries(changed) : null;
}

// What could not be read has no values to approve, and what has been decided is not decided again by a stray Enter.
function nameSave() {
  const { empty, review } = $("#decision").dataset, values = corrections();
  const needsValues = empty !== undefined || ["approved", "corrected"].includes(review);
  const needsDebt = $("[data-name=debt]:not(:has([aria-pressed=true]))") && !OF_THE_CASE.some((name) => name in (values ?? {}));
  $("#save span").textContent = needsDebt ? "Pick its debt" : values || needsValues ? "Save correction" : "Approve";
  $("#save").disabled = Boolean(review === "rejected" || needsDebt || (needsValues && !values));
}

function press(choice, candidate) {
  for (const other of all(".candidate", choice)) other.setAttribute("aria-pressed", other === candidate);
  nameSave();
}

function activate(choice) {
  if (!choice || choice.matches(".active")) return;
  $(".choice.active")?.classList.remove("active");
  choice.classList.add("active");
  choice.hidden = false;
  choice.scrollIntoView({ block: "nearest" });
  show($("[aria-pressed=true]", choice) ?? choice);
  followEvidence();
}

function step(by) {
  const shown = all(".choice:not([hidden])");
  activate(shown[shown.indexOf($(".choice.active")) + by]);
}

function addField() {
  const choice = all(".choice").find((one) => one.dataset.name === $("#another").value);
  $("#another").value = "";
  activate(choice);
  if (choice) ($("input", choice) ?? $(".candidate", choice))?.focus();
}

const KEYS = {
  j: () => step(1),
  k: () => step(-1),
  c: () => ($(".choice.active input") ?? $("#another"))?.focus(),
  f: () => $("#another")?.focus(),
  t: () => $("#wording").click(),
  o: () => $("#original").click(),
  s: () => $("#next").click(),
  r: () => $("#reject").click(),
  0: () => $(".choice.active .none")?.click(),
};

function onKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.isComposing || $("dialog[open]")) return;
  if (key === "Escape") return target.blur();
  let action;
  if (key === "Enter") {
    // A control that was reached by Tab keeps its own Enter.
    const isControl = target.matches(":is(a, button, summary):not(.candidate[aria-pressed=true])");
    if (target.matches("select")) action = addField;
    else if (!isControl || target === clicked) action = () => $("#save").click();
  } else if (!target.matches("input, select")) {
    action = KEYS[key.toLowerCase()] ?? (/^\d$/.test(key) && (() => all(".choice.active .candidates > *")[key - 1]?.click()));
  }
  if (!action) return;
  event.preventDefault();
  action();
}

async function review() {
  // A hold can be refused, but the item may still be looked at.
  const tab = crypto.getRandomValues(new Uint32Array(2)).join("");
  if (isQueued) post(`/parts/review/${id}/open?tab=${tab}`);
  window.addEventListener("pagehide", () => navigator.sendBeacon(`/parts/review/${id}/close?tab=${tab}`));
  document.addEventListener("keydown", onKey);
  if (!(await loadItem("?to_decide=true"))) return;
  const form = $("#decision");
  const doubt = $(".choice:not([hidden])");
  for (const entry of all(".entry[open]")) entry.open = false;
  if (!doubt && $(".entry")) open($(".entry"));
  $(".list").scrollTop = 0;
  activate(doubt);
  followEvidence();

  document.addEventListener("pointerdown", ({ target }) => {
    [clicked, isByKeys] = [target.closest("a, button, summary"), false];
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("focusin", ({ target }) => activate(target.closest(".choice")));
  form.addEventListener("click", ({ target }) => {
    const choice = target.closest(".choice"), candidate = target.closest(".candidate");
    activate(choice);
    if (!candidate) return;
    for (const input of all("input", choice)) input.value = "";
    press(choice, candidate);
  });
  form.addEventListener("input", ({ target }) => {
    const choice = target.closest(".choice");
    if (choice) press(choice, target.value.trim() ? null : $("[data-current]", choice));
  });
  // Each key changes a closed list's value, so a choice by keys waits for Enter.
  $("#another").addEventListener("keydown", () => { isByKeys = true; });
  $("#another").addEventListener("change", () => isByKeys || addField());

  $("#save").addEventListener("click", alone(() => save(false)));
  $("#doubt").addEventListener("keydown", ({ key }) => key.toLowerCase() === "y" && $("#doubt").close("confirm"));
  $("#doubt").addEventListener("close", ({ target }) => target.returnValue && alone(() => save(true))());
  $("#reject").addEventListener("click", () => Object.assign($("#rejection"), { returnValue: "" }).showModal());
  $("#rejection").addEventListener("close", ({ target }) => {
    if (target.returnValue) alone(() => decide("reject", { note: $("input", target).value.trim() || null }))();
  });
  $("#reject").disabled = form.dataset.review === "rejected";
  nameSave();
}

window.addEventListener("pageshow", (event) => event.persisted && location.reload());
fill($("#figures"), "/parts/figures");
$("#next")?.addEventListener("click", alone(() => takeNext([id])));
if (id) review();
