// What the pages share. HTML comes only from the server's templates; all other text is set as text.

export const $ = (selector, within = document) => within.querySelector(selector);
export const all = (selector, within = document) => [...within.querySelectorAll(selector)];
export const pause = (seconds) => new Promise((done) => setTimeout(done, 1000 * seconds));
export const sentence = (message) => `${message[0].toUpperCase()}${message.slice(1)}${/[.?]$/.test(message) ? "" : "."}`;

export function element(tag, className, ...content) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...content);
  return made;
}

export function notify(message, tone = "bad") {
  const notice = $("#notice");
  const close = element("button", "link", "Dismiss");
  close.addEventListener("click", () => { notice.hidden = true; });
  notice.replaceChildren(element("span", "", `${tone === "bad" ? "✗" : "✓"} ${message}`), close);
  Object.assign(notice, { className: tone, hidden: false });
  if (tone !== "bad") pause(4).then(() => { if (close.isConnected) notice.hidden = true; });
}

// Whatever a handler throws is shown.
window.addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  notify(sentence(event.reason.message));
});

export async function request(address, options) {
  const response = await fetch(address, options).catch(() => {
    throw new Error("the server does not answer; see that it is running, and try again");
  });
  if (response.ok) return response;
  if (response.headers.has("WWW-Authenticate")) throw new Error("you are signed out; reload the page to sign in again");
  const { error = `the server answered ${response.status}` } = await response.json().catch(() => ({}));
  throw Object.assign(new Error(error), { response });
}

export const post = (address, body = {}) =>
  request(address, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

export async function fill(target, address) {
  target.innerHTML = await (await request(address)).text();
}

// The button spins and takes no click until the work is done.
export async function busy(button, work) {
  if (button.disabled) return;
  button.disabled = button.ariaBusy = $("#notice").hidden = true;
  try {
    await work();
  } finally {
    button.disabled = button.ariaBusy = false;
  }
}

export function onSubmit(form, work) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    busy($(".primary", form), work);
  });
}

export async function bytesOf(file) {
  const most = document.body.dataset.maxUpload;
  if (file.size > most * 1e6) throw new Error(`${file.name} is over the limit of ${most} MB; split it`);
  return file.arrayBuffer().catch(() => {
    throw new Error(`${file.name} cannot be opened; if it is a folder, drop the files in it`);
  });
}

// Gives the file's receipts. It waits out the rate limit, so that a large drop is not lost.
export async function upload(file, schema) {
  const body = await bytesOf(file);
  const address = `/api/documents?${new URLSearchParams({ name: file.name, ...(schema && { schema }) })}`;
  for (;;) {
    try {
      return (await (await request(address, { method: "POST", body })).json()).receipts;
    } catch (error) {
      if (error.response?.status !== 429) throw error;
      await pause(error.response.headers.get("Retry-After"));
    }
  }
}

export function localTimes(within = document) {
  for (const time of all("time", within)) {
    time.textContent = new Date(time.dateTime).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  }
}

localTimes();
if (sessionStorage.decided) notify(sessionStorage.decided, "good");
sessionStorage.removeItem("decided");
