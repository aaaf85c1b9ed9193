// Completion for the search box, as an ARIA combobox. Text only ever enters the page as text.

const input = document.querySelector("#search");
const list = Object.assign(document.createElement("ul"), { id: "completions", role: "listbox" });
let entries = [];
let chosen = -1;

input.after(list);
Object.assign(input, { role: "combobox", ariaAutoComplete: "list" });
input.setAttribute("aria-controls", list.id);
show([]);

function element(tag, textContent) {
  return Object.assign(document.createElement(tag), { textContent });
}

function show(found) {
  entries = found;
  list.replaceChildren(...found.map((entry, at) => {
    const item = Object.assign(element("li", ""), { id: `completion-${at}`, role: "option" });
    const neighbors = entry.neighbors.map((neighbor) => neighbor.word).join(", ");
    item.append(element("b", entry.word), element("i", entry.kind), element("span", neighbors));
    // A click would come too late: by then the box has lost the focus, and the list is gone.
    item.addEventListener("mousedown", () => open(entry));
    return item;
  }));
  list.hidden = !found.length;
  input.ariaExpanded = String(!list.hidden);
  choose(-1);
}

function choose(at) {
  chosen = at;
  [...list.children].forEach((item, place) => (item.ariaSelected = String(place === at)));
  input.setAttribute("aria-activedescendant", list.children[at]?.id ?? "");
}

function open({ word, pos }) {
  const query = new URLSearchParams({ ...Object.fromEntries(new FormData(input.form)), word, pos });
  location.assign(`${input.form.action}?${query}`);
}

input.addEventListener("input", async () => {
  const prefix = input.value;
  const query = new URLSearchParams({ prefix, build: input.form.elements.build?.value ?? "" });
  choose(-1);
  const answer = await fetch(`/api/complete?${query}`);
  const { completions = [] } = await answer.json();
  if (input.value === prefix && document.activeElement === input) show(completions);
});

input.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const places = entries.length + 1;
  if (step) choose(((chosen + 1 + step + places) % places) - 1);
  else if (event.key === "Enter" && chosen >= 0) open(entries[chosen]);
  else if (event.key === "Escape") entries.length ? show([]) : input.blur();
  else return;
  event.preventDefault();
});

input.addEventListener("blur", () => show([]));

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.matches("input, select")) {
    event.preventDefault();
    input.select();
  }
});
