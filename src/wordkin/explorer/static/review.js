// Reviewing by keyboard. Nothing is confirmed until the server says that it is on the disk.

import { Conflict, post, replaceParts, request, say } from "./requests.js";

const desk = () => document.querySelector("#candidate");
const undoKey = `writes in ${desk().dataset.build}`;
// This tab's writes, the latest last, each as its id, its pair and what to call it.
const writes = JSON.parse(sessionStorage.getItem(undoKey) ?? "[]");
let busy = false;

// The address of a pair under the present filters. A place is a pair, as a rebuild changes numbers.
function addressOf(pair, onward = false) {
  if (!pair) return desk().dataset.queue;
  const place = new URLSearchParams({ word: pair.word, neighbor: pair.neighbor, ...(onward && { onward }) });
  return `${desk().dataset.queue}&${place}`;
}

const shownPair = () => JSON.parse(desk().dataset.pair);

async function show(address) {
  await replaceParts(address, ["#notices", "#candidate", "#progress"]);
  history.replaceState(null, "", addressOf(shownPair()));
  if (document.querySelector(".batch")) scrollTo(0, 0);
}

// What is saved stays saved even if the next page fails to load, and the message says both.
async function report(text, address, failed = false) {
  await show(address).then(
    () => say(text, failed),
    (error) => say(`${text} ${error.message}`, true),
  );
}

async function decide({ decision, kind, name }) {
  const { word, neighbor, pos, state } = shownPair();
  const { write } = await post("decision", { word, neighbor, decision, kind, pos, seen: state }).catch((error) => {
    if (error instanceof Conflict) error.message += " Decide again to replace that, or skip the pair.";
    throw error;
  });
  writes.push({ write, pair: { word, neighbor }, name: `${word} and ${neighbor}` });
  await report(`Saved: ${name}.`, addressOf({ word, neighbor }, true));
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
  writes.push({ write, pair: rows[0], name });
  await report(`Saved: ${name}.`, addressOf(rows.at(-1), true));
}

function tick() {
  const boxes = [...document.querySelectorAll(".batch input")];
  const checked = !boxes.every((box) => box.checked);
  for (const box of boxes) box.checked = checked;
}

async function undo() {
  if (!writes.length) return say("Nothing to undo in this tab.");
  const { write, pair, name } = writes.at(-1);
  const { left } = await post("undo", { write }).catch((error) => {
    if (error instanceof Conflict) writes.pop(); // it can never succeed, and would block the rest
    throw error;
  });
  writes.pop();
  const kept = left.map((other) => `${other.word} and ${other.neighbor}`).join("; ");
  const text = kept ? `Not undone, as it has been changed since: ${kept}.` : `Undone: ${name}.`;
  await report(text, addressOf(pair ?? shownPair()), Boolean(kept));
}

async function recover(action) {
  const ticked = document.querySelectorAll("#lost input:checked");
  const changes = [...ticked].map((box) => JSON.parse(box.dataset.change));
  if (!changes.length) return say("Tick at least one decision.", true);
  const { write } = await post(action, { changes });
  const name = changes.length === 1 ? "1 decision" : `${changes.length} decisions`;
  if (write) writes.push({ write, name: `restoring ${name}` });
  await report(`${write ? "Restored" : "Dismissed"}: ${name}.`, addressOf(shownPair()));
}

// Fetched here, so that a failure is a message and not a page of JSON.
async function download(address) {
  const href = URL.createObjectURL(await (await request(address)).blob());
  Object.assign(document.createElement("a"), { href, download: "synonyms.txt" }).click();
}

const actions = {
  decide: (control) => decide(control.dataset),
  step: (control) => show(control.href),
  recover: (control) => recover(control.value),
  download: (control) => download(control.href),
  batch: (control) => decideBatch(control.dataset),
  tick,
  undo,
};

document.addEventListener("click", async (event) => {
  const control = event.target.closest("[data-action]");
  if (!control) return;
  event.preventDefault();
  // A key pressed while the next pair loads would judge a pair that nobody has seen.
  if (busy) return;
  busy = true;
  const focused = document.activeElement === control;
  try {
    await actions[control.dataset.action](control);
  } catch (error) {
    if (error instanceof Conflict) await report(error.message, addressOf(shownPair()), true);
    else say(error.message, true);
  } finally {
    if (focused) shortcut(control.ariaKeyShortcuts)?.focus();
    sessionStorage.setItem(undoKey, JSON.stringify(writes));
    busy = false;
  }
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
