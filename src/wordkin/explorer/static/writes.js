// What the pages that save decisions share: undoing, restoring lost ones, and one action at a time.

import { Conflict, post, say } from "./requests.js";

export class Writes {
  // `show(place)` loads the page anew, by default where it is. `named` spells a decision's words.
  constructor({ key, undoAction, show, named = String }) {
    Object.assign(this, { key, undoAction, show, named, busy: false });
    // This tab's writes, the latest last, each as its id, what to call it and where it was made.
    this.stack = JSON.parse(sessionStorage.getItem(key) ?? "[]");
  }

  remember(write, name, place) {
    this.stack.push({ write, name, place });
  }

  // What is saved stays saved even if the page fails to load, and the message says both.
  async report(text, place, failed = false) {
    await this.show(place).then(
      () => say(text, failed),
      (error) => say(`${text} ${error.message}`, true),
    );
  }

  async undo() {
    if (!this.stack.length) return say("Nothing to undo in this tab.");
    const { write, name, place } = this.stack.at(-1);
    const { left } = await post(this.undoAction, { write }).catch((error) => {
      if (error instanceof Conflict) this.stack.pop(); // it can never succeed, and would block the rest
      throw error;
    });
    this.stack.pop();
    const kept = left.map(this.named).join("; ");
    await this.report(kept ? `Not undone, as it has been changed since: ${kept}.` : `Undone: ${name}.`, place, Boolean(kept));
  }

  async recover(action) {
    const changes = [...document.querySelectorAll("#lost input:checked")].map((box) => JSON.parse(box.dataset.change));
    if (!changes.length) return say("Tick at least one decision.", true);
    const { write } = await post(action, { changes });
    const name = changes.length === 1 ? "1 decision" : `${changes.length} decisions`;
    if (write) this.remember(write, `restoring ${name}`);
    await this.report(`${write ? "Restored" : "Dismissed"}: ${name}.`);
  }

  // Runs an action and then `refocus`, unless one is running: a key pressed while the page loads
  // would judge something that nobody has seen.
  async run(action, refocus) {
    if (this.busy) return;
    this.busy = true;
    try {
      await action();
    } catch (error) {
      if (error instanceof Conflict) await this.report(error.message, undefined, true);
      else say(error.message, true);
    } finally {
      refocus();
      sessionStorage.setItem(this.key, JSON.stringify(this.stack));
      this.busy = false;
    }
  }
}
