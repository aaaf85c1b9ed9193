// Talking to the server, for the pages that save decisions.

export class Conflict extends Error {}

export function say(text, failed = false) {
  const status = document.querySelector("#status");
  Object.assign(status, { textContent: text, className: failed ? "notice" : "" });
  status.scrollIntoView({ block: "nearest" });
}

export async function request(address, options) {
  const answer = await fetch(address, options).catch(() => {
    throw new Error("The server does not answer. Start wordkin serve again, and then try again.");
  });
  if (answer.ok) return answer;
  const { error, conflict } = await answer.json().catch(() => ({}));
  throw new (conflict ? Conflict : Error)(error ?? "Something went wrong. Reload the page to see what.");
}

export async function post(action, body) {
  const { build } = document.querySelector("[data-build]").dataset;
  const address = `/api/${action}?${new URLSearchParams({ build })}`;
  const headers = { "content-type": "application/json" };
  return (await request(address, { method: "POST", headers, body: JSON.stringify(body) })).json();
}

// Replaces some parts of this page by those of the page at an address.
export async function replaceParts(address, parts) {
  const next = new DOMParser().parseFromString(await (await request(address)).text(), "text/html");
  for (const part of parts) document.querySelector(part).replaceWith(next.querySelector(part));
}
