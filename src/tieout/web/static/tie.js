import { $, all, busy, onSubmit, post } from "./common.js";
import { chosen } from "./picker.js";

const ENDINGS = { statements: "(statements).xlsx", pdf: "(tied).pdf", workpaper: "(tie-out).xlsx" };
let reports;

function showResult(isShown) {
  $("#tied").hidden = !isShown;
  $("#choosing").hidden = isShown;
}

onSubmit($("#start"), async () => {
  const [document, prior, ...more] = chosen();
  if (more.length) throw new Error("tick one report, or one and the report before it");
  reports = { document, prior };
  const { html, name, is_pdf } = await (await post("/parts/tie", reports)).json();
  $("#ticked").innerHTML = html;
  $("#report").textContent = name;
  $("[data-output=pdf]").hidden = !is_pdf;
  showResult(true);
  beginTicks();
});

$("#other").addEventListener("click", () => showResult(false));
for (const button of all("[data-output]")) {
  button.addEventListener("click", () => busy(button, async () => {
    const { output } = button.dataset, file = await (await post(`/parts/tie/${output}`, reports)).blob();
    const download = `${$("#report").textContent.replace(/\.\w+$/, "")} ${ENDINGS[output]}`;
    const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download });
    link.click();
    URL.revokeObjectURL(link.href);
  }));
}
