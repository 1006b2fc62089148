// Choosing sources among the stored documents. What is ticked stays, whatever is searched for.
import { $, all, element, fill, request, upload } from "./common.js";

const list = $("#picker .sources"), search = $("#picker [type=search]");
const ticked = () => all("input:checked", list).map((box) => Number(box.value));

async function find(alsoTick = []) {
  const found = element("div", ""), about = search.value;
  await fill(found, `/parts/sources?${new URLSearchParams({ about })}`);
  if (about !== search.value) return;
  for (const box of all("input", found)) {
    if (ticked().includes(Number(box.value))) box.parentElement.remove();
    box.checked = alsoTick.includes(Number(box.value));
  }
  list.replaceChildren(...all("label:has(:checked)", list), ...found.children);
}

export function chosen() {
  if (!ticked().length) throw new Error("tick at least one source, or add a file");
  return ticked();
}

search.addEventListener("input", () => find());
search.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
$("#picker [type=file]").addEventListener("change", async ({ target }) => {
  const files = [...target.files];
  target.value = "";
  for (const file of files) {
    const receipts = await upload(file);
    // The same content may be stored already, long ago and under another name.
    const known = receipts.length === 1 && !receipts[0].new && (await (await request(`/api/documents/${receipts[0].item}`)).json());
    search.value = known ? known.source.slice(-200) : "";
    await find(receipts.map((receipt) => receipt.item));
  }
});
find();
