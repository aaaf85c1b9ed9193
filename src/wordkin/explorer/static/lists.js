// Growing a word list. Nothing is confirmed until the server says that it is on the disk.

import { post, replaceParts } from "./requests.js";
import { Writes } from "./writes.js";

const list = () => document.querySelector("#list").dataset;
const rows = () => [...document.querySelectorAll(".suggested tr:has([data-decision])")];
const done = { accept: "accepted", reject: "rejected", undecided: "forgotten" };
const writes = new Writes({
  key: `writes to ${list().name} in ${list().build}`,
  undoAction: "list-undo",
  async show(address = location.href) {
    await replaceParts(address, ["#list"]);
    history.replaceState(null, "", address);
  },
});

// The seeds that were only typed are saved with the first decision.
async function save(buttons, name) {
  const { name: neighbor, pos, unsaved, address } = list();
  const chosen = buttons.map(({ dataset: { word, decision, seen } }) => ({ word, neighbor, decision, seen, pos }));
  const byWord = new Map([...JSON.parse(unsaved), ...chosen].map((change) => [change.word.toLowerCase(), change]));
  const { write } = await post("list-decisions", { changes: [...byWord.values()] });
  writes.remember(write, name, location.href);
  await writes.report(`Saved: ${name}.`, address);
}

const actions = {
  decide: (button) => save([button], `${button.dataset.word} ${done[button.dataset.decision]}`),
  save: () => save([], "the seeds"),
  acceptAll() {
    const buttons = [...document.querySelectorAll("[data-before-stop] [data-decision=accept]")];
    return save(buttons, `${buttons.length} accepted`);
  },
  undo: () => writes.undo(),
  recover: (button) => writes.recover(button.value),
};

document.addEventListener("click", (event) => {
  const control = event.target.closest("[data-action], [data-decision]");
  if (!control) return;
  const place = rows().indexOf(document.activeElement.closest("tr"));
  const { action = "decide", decision } = control.dataset;
  // The focus stays at the same height in the list, so that the next word is one key away.
  const refocus = () => {
    const row = rows()[Math.min(place, rows().length - 1)];
    const next = row?.querySelector(decision ? `[data-decision=${decision}]` : "button");
    if (!control.isConnected) (next ?? document.querySelector("#suggestions"))?.focus({ preventScroll: true });
  };
  writes.run(() => actions[action](control), refocus);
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
