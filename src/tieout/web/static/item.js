// A stored document's panel, with its whole text as the other thing that can stand beside the fields.
import { $, element, fill, post, sentence } from "./common.js";

export function showWording(isShown) {
  $(".wording").hidden = !isShown;
  $("#wording")?.setAttribute("aria-pressed", isShown);
}

// A page's picture has the whole side. An excerpt has the text below it, if there is room.
export const followEvidence = () => showWording(!$(innerWidth > 820 ? ".box.lit" : ".lit"));

$("#undo")?.addEventListener("click", async ({ target }) => {
  await post(`/api/review/${$("#item").dataset.id}/undo`, { revision: Number(target.dataset.revision) });
  sessionStorage.decided = "The decision was undone.";
  location.reload();
});

export async function loadItem(query = "") {
  const item = $("#item");
  try {
    await fill(item, `/parts/documents/${item.dataset.id}${query}`);
  } catch (error) {
    item.replaceChildren(element("div", "empty", element("h2", "", "It cannot be shown"), sentence(error.message)));
    return false;
  }
  begin($(".panel"));
  followEvidence();
  $("#wording")?.addEventListener("click", () => showWording($(".wording").hidden));
  document.addEventListener("click", (event) => {
    if (event.target.closest("[data-marks]")) followEvidence();
  });
  return true;
}
