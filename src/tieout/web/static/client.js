import { $, all, onSubmit, post } from "./common.js";

async function regroup(item, action, body, outcome) {
  await post(`/api/review/${item}/${action}`, body);
  sessionStorage.decided = `${outcome} The page of document ${item} can undo that.`;
  location.reload();
}

for (const form of all(".merge")) {
  onSubmit(form, () => regroup(form.dataset.item, "merge", { into: Number($("select", form).value) }, "The debts are merged."));
}
for (const button of all(".split")) {
  button.addEventListener("click", () => regroup(button.dataset.item, "split", {}, "It is now a debt of its own."));
}
