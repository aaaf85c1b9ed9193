// Growing a word list. Nothing is confirmed until the server says that it is on the disk.

import { Conflict, post, replaceParts, say } from "./requests.js";

const list = () => document.querySelector("#list").dataset;
const rows = () => [...document.querySelectorAll(".suggested tr:has([data-decision])")];
const undoKey = `writes to ${list().name} in ${list().build}`;
// This tab's writes, the latest last, each as its id and what to call it.
const writes = JSON.parse(sessionStorage.getItem(undoKey) ?? "[]");
const done = { accept: "accepted", reject: "rejected", undecided: "forgotten" };
let busy = false;

// What is saved stays saved even if the list fails to grow again, and the message says both.
async function report(text, failed = false, address = location.href) {
  try {
    await replaceParts(address, ["#list"]);
    history.replaceState(null, "", address);
    say(text, failed);
  } catch (error) {
    say(`${text} ${error.message}`, true);
  }
}

// The seeds that were only typed are saved with the first decision.
async function save(buttons, name) {
  const { name: neighbor, pos, unsaved, address } = list();
  const chosen = buttons.map(({ dataset: { word, decision, seen } }) => ({ word, neighbor, decision, seen, pos }));
  const byWord = new Map([...JSON.parse(unsaved), ...chosen].map((change) => [change.word.toLowerCase(), change]));
  const { write } = await post("list-decisions", { changes: [...byWord.values()] });
  writes.push({ write, name, address: location.href });
  await report(`Saved: ${name}.`, false, address);
}

const actions = {
  decide: (button) => save([button], `${button.dataset.word} ${done[button.dataset.decision]}`),
  save: () => save([], "the seeds"),
  acceptAll() {
    const buttons = [...document.querySelectorAll("[data-before-stop] [data-decision=accept]")];
    return save(buttons, `${buttons.length} accepted`);
  },
  async undo() {
    if (!writes.length) return say("Nothing to undo in this tab.");
    const { write, name, address } = writes.at(-1);
    const { left } = await post("list-undo", { write }).catch((error) => {
      if (error instanceof Conflict) writes.pop(); // it can never succeed, and would block the rest
      throw error;
    });
    writes.pop();
    const text = left.length ? `Not undone, as it has been changed since: ${left.join(", ")}.` : `Undone: ${name}.`;
    await report(text, left.length > 0, address);
  },
  async recover(button) {
    const changes = [...document.querySelectorAll("#lost input:checked")].map((box) => JSON.parse(box.dataset.change));
    if (!changes.length) return say("Tick at least one decision.", true);
    const { write } = await post(button.value, { changes });
    await report(`${write ? "Restored" : "Dismissed"}: ${changes.length}.`);
  },
};

document.addEventListener("click", async (event) => {
  const control = event.target.closest("[data-action], [data-decision]");
  // A key pressed while the list grows would judge a word that nobody has seen.
  if (!control || busy) return;
  busy = true;
  const place = rows().indexOf(document.activeElement.closest("tr"));
  const { action = "decide", decision } = control.dataset;
  try {
    await actions[action](control);
  } catch (error) {
    if (error instanceof Conflict) await report(error.message, true);
    else say(error.message, true);
  } finally {
    // The focus stays at the same height in the list, so that the next word is one key away.
    const row = rows()[Math.min(place, rows().length - 1)];
    const next = row?.querySelector(decision ? `[data-decision=${decision}]` : "button");
    if (!control.isConnected) (next ?? document.querySelector("#suggestions"))?.focus({ preventScroll: true });
    sessionStorage.setItem(undoKey, JSON.stringify(writes));
    busy = false;
  }
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
  const row = event.target.closest("tr");
  const place = rows().indexOf(row);
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step && (place >= 0 || event.target.id === "suggestions")) {
    event.preventDefault();
    rows()[place + step]?.querySelector("button").focus();
  } else if (!event.repeat) {
    const keyed = [...(row?.querySelectorAll("button") ?? []), ...document.querySelectorAll("[data-action=undo]")];
    keyed.find((button) => button.ariaKeyShortcuts === event.key.toLowerCase())?.click();
  }
});
