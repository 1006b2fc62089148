import { $, all, busy, notify, onSubmit, post } from "./common.js";
import { accept, accepted, corrected, offered } from "./corrections.js";
import { fileOf, followText, openFile } from "./draft-file.js";
import { choose, chosen, ticked } from "./picker.js";

const form = $("#draft"), text = $("#text"), CHECKED = "#checked";
const fields = all("[name]:not([name=document])", form);
const valueOf = (field) => (field.type === "checkbox" ? "checked" : "value");

// The draft lasts as long as the tab, and only its writer gets it back.
const KEY = `draft of ${form.dataset.user}`;
const kept = { fields: {}, documents: [], accepted: [], earlier: "", ...JSON.parse(sessionStorage[KEY] ?? "{}") };

function keep(changes = {}) {
  const values = Object.fromEntries(fields.map((field) => [field.name, field[valueOf(field)]]));
  sessionStorage[KEY] = JSON.stringify(Object.assign(kept, { fields: values }, changes));
  $("#restore").hidden = !kept.earlier;
  $("#opened").textContent = fileOf(text.value)?.name ?? "";
  $("#word").hidden = !fileOf(text.value)?.base64;
}

function replaceText(words) {
  const earlier = words === text.value ? kept.earlier : text.value;
  text.value = words;
  keep({ earlier, accepted: [] });
}

const cleanText = () => corrected(text.value, kept.accepted);
const stem = () => (fileOf(text.value)?.name ?? "draft").replace(/\.\w+$/, "");

function settings() {
  const given = Object.entries(kept.fields).filter(([, value]) => value.trim?.() ?? value);
  return { text: text.value, ...Object.fromEntries(given), documents: chosen() };
}

function applyAccepted() {
  followText(text.value, cleanText());
  replaceText(cleanText());
}

async function takeFile(file) {
  if (!file || text.readOnly) return;
  await busy($(".primary", form), async () => replaceText(await openFile(file, kept.fields.locale)));
}

function showResult(isShown) {
  $("#checked").hidden = !isShown;
  $("#writing").hidden = isShown;
}

function decide(corrections) {
  accept(corrections);
  keep({ accepted: accepted() });
}

async function check() {
  keep();
  text.readOnly = true; // the corrections count their places in this very text
  try {
    $("#verdicts").innerHTML = (await (await post("/parts/check", settings())).json()).html;
  } catch (error) {
    showResult(false);
    throw error;
  } finally {
    text.readOnly = false;
  }
  if (location.hash !== CHECKED) history.pushState(null, "", CHECKED);
  decide(kept.accepted);
  showResult(true);
  begin($(".panel"));
}

function edit() {
  applyAccepted();
  showResult(false);
  text.focus();
}

function save(data, name) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(data), download: name });
  link.click();
  URL.revokeObjectURL(link.href);
}

onSubmit(form, check);
form.addEventListener("input", ({ target }) => keep(target === text ? { accepted: [], earlier: "" } : {}));
$("#picker").addEventListener("change", () => keep({ documents: ticked() }));
$("#file").addEventListener("change", ({ target }) => takeFile(target.files[0]).finally(() => (target.value = "")));
text.addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  takeFile(event.dataTransfer.files[0]);
});
$("#restore").addEventListener("click", () => replaceText(kept.earlier));
window.addEventListener("hashchange", () => (location.hash === CHECKED ? form.requestSubmit() : edit()));

$("#verdicts").addEventListener("click", ({ target }) => {
  const { edits } = target.dataset;
  if (edits) decide(kept.accepted.includes(edits) ? kept.accepted.filter((one) => one !== edits) : [...kept.accepted, edits]);
});
$("#fix").addEventListener("click", () => decide(offered()));
$("#edit").addEventListener("click", () => location.assign("#"));
$("#again").addEventListener("click", ({ target }) => busy(target, () => (applyAccepted(), check())));
$("#download").addEventListener("click", () => save(new Blob([cleanText()], { type: "text/markdown" }), `${stem()} (checked).md`));
$("#word").addEventListener("click", ({ target }) => busy(target, async () => {
  const { name, base64 } = fileOf(text.value);
  save(await (await post("/parts/check/word", { ...settings(), file: { name, base64 } })).blob(), `${stem()} (checked).docx`);
}));
$("#copy").addEventListener("click", () => {
  // navigator.clipboard needs HTTPS, and this does not.
  const give = (event) => (event.clipboardData.setData("text/plain", cleanText()), event.preventDefault());
  document.addEventListener("copy", give, { once: true });
  document.execCommand("copy");
  notify("The text is copied.", "good");
});

for (const field of fields.filter(({ name }) => name in kept.fields)) field[valueOf(field)] = kept.fields[field.name];
$("#options").open = all("#options select").some((select) => select.value);
// Sources that a link names take the place of those that were kept.
keep(ticked().length ? { documents: ticked() } : {});
history.replaceState(null, "", location.pathname + location.hash);
if (location.hash !== CHECKED) edit();
choose(kept.documents).then(() => location.hash === CHECKED && form.requestSubmit());
