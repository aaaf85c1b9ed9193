// Choosing a build at the top of a page shows the same page in that build.

const form = document.querySelector(".builds");
const selects = [...form.querySelectorAll("select")];

form.addEventListener("change", ({ target }) => {
  // Choosing the other side's build swaps the two.
  const twin = selects.find((select) => select !== target && select.value === target.value);
  if (twin) twin.value = target.querySelector("[selected]").value;
  form.submit();
});

// After Back, the browser would show the choice that led away, and not this page's build.
addEventListener("pageshow", () => form.reset());
