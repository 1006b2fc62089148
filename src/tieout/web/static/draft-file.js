// The file that a draft was opened from. The server reads it and stores nothing, so it never becomes a source.
import { $, bytesOf, post } from "./common.js";

const KEY = `draft file of ${$("#draft").dataset.user}`;
const MOST_KEPT = 2e6; // characters of Base64; a tab's storage has room for five million in all
let file = JSON.parse(sessionStorage[KEY] ?? "null");

function keep() {
  sessionStorage[KEY] = JSON.stringify({ ...file, base64: file.base64?.length <= MOST_KEPT ? file.base64 : null });
}

// A text is the file's until something is typed into it.
export const fileOf = (text) => (file?.texts.includes(text) ? file : null);

export function followText(text, corrected) {
  if (!fileOf(text) || fileOf(corrected)) return;
  file.texts = [file.texts[0], text, corrected];
  keep();
}

export async function openFile(given, locale) {
  const base64 = btoa(Array.from(new Uint8Array(await bytesOf(given)), (byte) => String.fromCharCode(byte)).join(""));
  const { text, is_word } = await (await post("/parts/draft", { name: given.name, base64, ...(locale && { locale }) })).json();
  file = { name: given.name, base64: is_word ? base64 : null, texts: [text] };
  keep();
  return text;
}
