import { $, onSubmit, request } from "./common.js";

const form = $("#erase");
if (form) {
  onSubmit(form, async () => {
    const { erased } = await (await request(form.dataset.address, { method: "DELETE" })).json();
    sessionStorage.decided = `Erased ${erased.length} document${erased.length === 1 ? "" : "s"}.`;
    location.replace("/");
  });
}
