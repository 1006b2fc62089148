// The page shows what the server has, whoever asked: this tab, another, or this one before a reload.
import { $, all, element, fill, onSubmit, pause, post, request, sentence } from "./common.js";

const session = $("#conversation").dataset.session, turns = $("#turns"), form = $("#follow-up");
const MARKS = { running: "…", complete: "✓", error: "✗" };
const BUSY = 0.3, IDLE = 2; // seconds between two looks at the server
const answered = () => all(".turn[data-turn]");
let isAsking = false, looking = Promise.resolve();

// One turn at a time has its evidence beside the conversation.
function bringForward(turn) {
  for (const other of all(".turn")) other.classList.toggle("current", other === turn);
}

const load = (turn) => fill($(".said", turn), `/parts/sessions/${session}/${turn.dataset.turn}`).then(() => {
  for (const entry of all(".entry", turn)) entry.open = true;
});

async function present(turn) {
  await load(turn);
  if (turn !== answered().at(-1)) return;
  bringForward(turn);
  const first = $(".entry", turn);
  if (first) show(first);
  else begin($(".panel", turn));
  turns.scrollTop = $("#asked") ? turns.scrollHeight : turn.offsetTop - turns.offsetTop;
}

function added(input) {
  const turn = $("#turn").content.firstElementChild.cloneNode(true);
  $("h2", turn).textContent = input;
  turns.append(turn);
  turns.scrollTop = turns.scrollHeight;
  return turn;
}

// A step's end takes the place of its start.
function note(turn, { step, status, agent, detail }) {
  const kind = step === "chat" ? "chat" : "step";
  const who = kind === "chat" || step === "reason" ? agent : [step, agent].filter(Boolean).join(" · ");
  const line = element("li", `${kind} ${status}`, element("b", "", kind === "chat" ? "“" : MARKS[status]), element("strong", "", who), " ", detail);
  const started = all("li.running", turn).find((one) => $("strong", one).textContent === who);
  if (started && kind === "step") started.replaceWith(line);
  else $(".live ol", turn).append(line);
  if (step === "trust" && detail) $(".trust", turn).textContent = detail;
  $(".live", turn).hidden = false;
  turns.scrollTop = turns.scrollHeight;
}

function showAsked({ id, input, events, error }) {
  if ($("#asked")?.dataset.id !== id) {
    $("#asked")?.remove();
    Object.assign(Object.assign(added(input), { id: "asked" }).dataset, { id, events: 0 });
  }
  const turn = $("#asked");
  for (const event of events.slice(turn.dataset.events)) note(turn, event);
  turn.dataset.events = events.length;
  if (!error) return;
  $(".said", turn).replaceChildren(element("p", "finding high", `✗ ${sentence(error)}`));
  $(".live", turn).hidden = true;
}

async function catchUp() {
  const { stored, asked } = await (await request(`/parts/sessions/${session}?after=${answered().length}`)).json();
  if (stored.length || (!asked && $("#asked .busy"))) $("#asked")?.remove();
  for (const { turn: number, input, text } of stored) {
    const turn = added(input);
    turn.dataset.turn = number;
    $(".said", turn).replaceChildren(element("p", "plain", text));
    present(turn);
  }
  if (asked) showAsked(asked);
  $("button", form).disabled = isAsking || Boolean($("#asked .busy"));
}

const look = () => (looking = looking.catch(() => {}).then(catchUp));

async function keepUp() {
  for (let waited = IDLE; ; waited += BUSY) {
    if (!document.hidden && (isAsking || $("#asked .busy") || waited >= IDLE)) {
      waited = 0;
      await look().then(() => "", (error) => sentence(error.message)).then((trouble) => ($("#trouble").textContent = trouble));
    }
    await pause(BUSY);
  }
}

onSubmit(form, async () => {
  const input = $("#question").value;
  $("#question").value = "";
  isAsking = true;
  const failure = await post(`/api/sessions/${session}/turns`, { input }).then(() => null, (error) => error);
  isAsking = false;
  if (failure) $("#question").value ||= input;
  await look();
  if (failure && !$("#asked")?.textContent.includes(sentence(failure.message))) throw failure;
});

turns.addEventListener("click", (event) => {
  const { target } = event;
  if (!target.closest(".panel")) return;
  bringForward(target.closest(".turn"));
  const summary = target.closest(".entry[open] > summary");
  if (!summary) return;
  event.preventDefault(); // a card stays open
  show(summary.parentElement);
});

// Earlier turns get their citations when they are scrolled to.
const watcher = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    watcher.unobserve(target);
    load(target);
  }
});
const earlier = answered();
turns.scrollTop = turns.scrollHeight;
if (earlier.length) present(earlier.pop()).then(() => earlier.forEach((turn) => watcher.observe(turn)));
if (sessionStorage[session]) {
  $("#question").value = sessionStorage[session];
  sessionStorage.removeItem(session);
  form.requestSubmit();
}
keepUp();
