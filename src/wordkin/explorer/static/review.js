// Reviewing by keyboard. Nothing is confirmed until the server says that it is on the disk.

import { Conflict, post, replaceParts, request, say } from "./requests.js";
import { Writes } from "./writes.js";

const desk = () => document.querySelector("#candidate");
const writes = new Writes({
  key: `writes in ${desk().dataset.build}`,
  undoAction: "undo",
  show: (pair = shownPair()) => show(addressOf(pair)),
  named: (pair) => `${pair.word} and ${pair.neighbor}`,
});

// The address of a pair under the present filters. A place is a pair, as a rebuild changes numbers.
// With `onward`, it is that of the next undecided pair.
function addressOf(pair) {
  if (!pair) return desk().dataset.queue;
  const { word, neighbor, onward } = pair;
  const place = new URLSearchParams({ word, neighbor, ...(onward && { onward }) });
  return `${desk().dataset.queue}&${place}`;
}

const shownPair = () => JSON.parse(desk().dataset.pair);

async function show(address) {
  await replaceParts(address, ["#notices", "#candidate", "#progress"]);
  history.replaceState(null, "", addressOf(shownPair()));
  if (document.querySelector(".batch")) scrollTo(0, 0);
}

async function decide({ decision, kind, name }) {
  const { word, neighbor, pos, state } = shownPair();
  const { write } = await post("decision", { word, neighbor, decision, kind, pos, seen: state }).catch((error) => {
    if (error instanceof Conflict) error.message += " Decide again to replace that, or skip the pair.";
    throw error;
  });
  writes.remember(write, `${word} and ${neighbor}`, { word, neighbor });
  await writes.report(`Saved: ${name}.`, { word, neighbor, onward: true });
}

async function decideBatch({ decision, rest }) {
  const rows = [...document.querySelectorAll(".batch li")].map((row) => ({
    ...JSON.parse(row.dataset.pair),
    decision: row.querySelector("input").checked ? decision : rest,
    kind: row.querySelector("select").value,
    seen: "undecided",
  }));
  const changes = rows.filter((row) => row.decision);
  if (!changes.length) return say("Tick at least one pair.", true);
  const { write } = await post("decisions", { changes });
  const accepted = changes.filter((change) => change.decision === decision).length;
  const name = `${accepted} accepted${rest ? `, ${changes.length - accepted} rejected` : ""}`;
  writes.remember(write, name, rows[0]);
  await writes.report(`Saved: ${name}.`, { ...rows.at(-1), onward: true });
}

function tick() {
  const boxes = [...document.querySelectorAll(".batch input")];
  const checked = !boxes.every((box) => box.checked);
  for (const box of boxes) box.checked = checked;
}

// Fetched here, so that a failure is a message and not a page of JSON.
async function download(address) {
  const href = URL.createObjectURL(await (await request(address)).blob());
  Object.assign(document.createElement("a"), { href, download: "synonyms.txt" }).click();
}

const actions = {
  decide: (control) => decide(control.dataset),
  step: (control) => show(control.href),
  recover: (control) => writes.recover(control.value),
  download: (control) => download(control.href),
  batch: (control) => decideBatch(control.dataset),
  tick,
  undo: () => writes.undo(),
};

document.addEventListener("click", (event) => {
  const control = event.target.closest("[data-action]");
  if (!control) return;
  event.preventDefault();
  const focused = document.activeElement === control;
  writes.run(
    () => actions[control.dataset.action](control),
    () => focused && shortcut(control.ariaKeyShortcuts)?.focus(),
  );
});

function shortcut(key) {
  return [...document.querySelectorAll(".keys [aria-keyshortcuts]")].find((item) => item.ariaKeyShortcuts === key);
}

document.addEventListener("keydown", (event) => {
  const modified = event.ctrlKey || event.metaKey || event.altKey || event.repeat;
  if (!modified && !event.target.matches("input:not(.batch *), select, textarea")) shortcut(event.key.toLowerCase())?.click();
});

// The list travels in the page's address, which has a limit. It is never cut short.
const wordList = document.querySelector(".filters [name=words]");
wordList.addEventListener("input", () => {
  const tooLong = encodeURIComponent(wordList.value.replaceAll("\n", "\r\n")).length > wordList.dataset.room;
  const advice = "This list is too long. Review it in parts, or use wordkin export --to review --words FILE.";
  wordList.setCustomValidity(tooLong ? advice : "");
});
