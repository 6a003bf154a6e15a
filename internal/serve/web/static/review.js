// Work through the review by keyboard. The page works without this.
const inbox = document.getElementById("inbox");
const items = [...inbox.querySelectorAll(".item")];

inbox.querySelector(".shortcuts")?.removeAttribute("hidden");
document.getElementById("choose-all")?.addEventListener("change", (event) => {
  for (const box of inbox.querySelectorAll("[name=item]")) box.checked = event.target.checked;
});

const itemControls = { a: "[name=accept]", r: "[name=reverse]", d: "[name=dismiss]", x: "[name=item]" };
const bulkControls = { A: "[name=chosen][value=accept]", D: "[name=chosen][value=dismiss]" };

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input:not([type=checkbox]), textarea, select")) return;
  const item = event.target.closest(".item");
  const step = { j: 1, k: -1 }[event.key];
  if (step) return items[item ? items.indexOf(item) + step : 0]?.focus();
  if (event.repeat) return; // a key that is held down must not settle one item after another
  if (event.key in itemControls) item?.querySelector(itemControls[event.key])?.click();
  if (event.key in bulkControls && event.shiftKey) inbox.querySelector(bulkControls[event.key])?.click();
});
