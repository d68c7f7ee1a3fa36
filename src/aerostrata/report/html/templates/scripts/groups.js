// The filter bar of types or tiers. Its value is the chosen group's number, or "" for all groups.

const groupBar = document.querySelector(".groups");
const groupField = groupBar?.dataset.field;
const groupButtons = [...(groupBar?.querySelectorAll("button") ?? [])];
const chosenGroup = () => Number(chosen.get(groupField) ?? 0);

// The chosen group's name, such as "type 2 · Summer weekdays", or "" while all are shown.
function chosenGroupName() {
  const button = groupButtons.find(({ value }) => value && value === chosen.get(groupField));
  return button ? `${groupBar.dataset.noun} ${button.textContent}` : "";
}

// Choosing the same group again clears the filter.
function toggleGroup(group) {
  if (groupBar) choose(groupField, chosen.get(groupField) === group ? "" : group);
}

function setUpGroups() {
  const cards = document.querySelectorAll(".card[data-group]");
  const printNotice = groupBar.nextElementSibling;
  const has = (key) => groupButtons.some(({ value }) => value === key);
  choiceFields.set(groupField, { first: "", has });
  for (const button of groupButtons) button.onclick = () => toggleGroup(button.value);
  for (const card of cards) {
    const heading = card.querySelector("h3");
    const button = createElement("button", { type: "button", title: `Show only this ${groupBar.dataset.noun}` });
    button.append(...heading.childNodes);
    button.onclick = () => toggleGroup(card.dataset.group);
    heading.append(button);
  }
  addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !event.target.matches("input")) choose(groupField, "");
  });
  subscribe(groupField, (key) => {
    for (const button of groupButtons) button.ariaPressed = button.value === key;
    for (const card of cards) card.classList.toggle("faded", key !== "" && card.dataset.group !== key);
    printNotice.textContent = `This copy is filtered to ${chosenGroupName()}.`;
    printNotice.hidden = key === "";
  });
}

if (groupBar) setUpGroups();
