// Choosing sources among the stored documents. What is ticked stays, whatever is searched for.
import { $, all, element, fill, pause, upload } from "./common.js";

const picker = $("#picker"), list = $(".sources", picker), search = $("[type=search]", picker);
let latest = 0; // of the searches

export const ticked = () => all("input:checked", list).map((box) => Number(box.value));

export function chosen() {
  if (!ticked().length) throw new Error("tick at least one source, or add one");
  return ticked();
}

async function listed(ids) {
  const found = element("div", "");
  await fill(found, `/parts/sources?${new URLSearchParams([["about", search.value], ...ids.map((id) => ["document", id])])}`);
  return found;
}

// Lists what is searched for, and ticks these as well.
export async function choose(ids = []) {
  const mine = ++latest, found = await listed([...new Set([...ticked(), ...ids])]);
  if (mine !== latest && !ids.length) return;
  const wanted = [...ticked(), ...ids];
  for (const box of all("input", found)) box.checked = wanted.includes(Number(box.value));
  const missed = all("label:has(:checked)", list).filter((label) => !$(`[value="${$("input", label).value}"]`, found));
  list.replaceChildren(...missed, ...found.children);
  picker.dispatchEvent(new Event("change"));
  named(mine);
}

// A new file gets its company and period once it has been read. The rows stay where they are meanwhile.
async function named(mine) {
  while (mine === latest && $(".busy", list)) {
    await pause(1);
    const waiting = all("label:has(.busy) input", list), found = await listed(waiting.map((box) => box.value));
    for (const box of waiting) box.nextElementSibling.replaceWith($(`[value="${box.value}"] + *`, found) ?? "");
  }
}

picker.addEventListener("change", () => {
  $(".count", picker).textContent = ticked().length ? `${ticked().length} ticked` : "";
  $(".link", picker).textContent = $("input:not(:checked)", list) ? "Tick all" : "Untick all";
  $(".link", picker).hidden = all("input", list).length < 2;
});
$(".link", picker).addEventListener("click", () => {
  const checked = Boolean($("input:not(:checked)", list));
  for (const box of all("input", list)) box.checked = checked;
  picker.dispatchEvent(new Event("change"));
});
search.addEventListener("input", () => choose());
search.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
$("[type=file]", picker).addEventListener("change", async ({ target }) => {
  const files = [...target.files];
  target.value = "";
  for (const file of files) await choose((await upload(file)).map((receipt) => receipt.item).filter(Boolean));
});
choose();
