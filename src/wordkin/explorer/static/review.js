// Reviewing by keyboard. Nothing is confirmed until the server says that it is on the disk.

const desk = () => document.querySelector("#candidate");
const logName = `decisions in ${desk().dataset.build}`;
const made = JSON.parse(sessionStorage.getItem(logName) ?? "[]");
let busy = false;

function say(text, failed = false) {
  Object.assign(document.querySelector("#status"), { textContent: text, className: failed ? "notice" : "" });
}

async function save({ word, neighbor, decision }) {
  const answer = await fetch(desk().dataset.decide, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ word, neighbor, decision }),
  }).catch(() => {
    throw new Error("The server does not answer. The decision is not saved.");
  });
  if (!answer.ok) throw new Error((await answer.json()).error);
}

async function go(address) {
  const answer = await fetch(address);
  if (!answer.ok) return location.assign(address);
  const next = new DOMParser().parseFromString(await answer.text(), "text/html");
  for (const part of ["#candidate", "#progress"]) {
    document.querySelector(part).replaceWith(next.querySelector(part));
  }
  history.replaceState(null, "", desk().dataset.here ?? address);
}

async function decide({ decision, reversed }) {
  const { pair, here, onward } = desk().dataset;
  const shown = JSON.parse(pair);
  const words = [shown.word, shown.neighbor];
  const [word, neighbor] = reversed === undefined ? words : words.reverse();
  await save({ word, neighbor, decision });
  made.push({ here, before: shown.decision ?? { word, neighbor, decision: "undecided" } });
  await go(onward);
  say(`Saved: ${decision} ${word} ${decision === "one-way" ? "→" : "and"} ${neighbor}.`);
}

async function undo() {
  if (!made.length) return say("Nothing to undo in this tab.");
  const { here, before } = made.at(-1);
  await save(before);
  made.pop();
  await go(here);
  say(`Undone: ${before.word} and ${before.neighbor}.`);
}

document.addEventListener("click", async (event) => {
  const control = event.target.closest(".keys [aria-keyshortcuts]");
  if (!control) return;
  event.preventDefault();
  // A key pressed while the next pair loads would judge a pair that nobody has seen.
  if (busy) return;
  busy = true;
  const focused = document.activeElement === control;
  try {
    if (control.dataset.decision) await decide(control.dataset);
    else await (control.href ? go(control.href) : undo());
    if (focused) shortcut(control.ariaKeyShortcuts)?.focus();
  } catch (error) {
    say(error.message, true);
  } finally {
    sessionStorage.setItem(logName, JSON.stringify(made));
    busy = false;
  }
});

function shortcut(key) {
  return [...document.querySelectorAll(".keys > *")].find((item) => item.ariaKeyShortcuts === key);
}

document.addEventListener("keydown", (event) => {
  const modified = event.ctrlKey || event.metaKey || event.altKey || event.repeat;
  if (!modified && !event.target.matches("input, select")) shortcut(event.key.toLowerCase())?.click();
});
