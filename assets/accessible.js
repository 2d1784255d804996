// Dash's controls hide their focus from screen readers, ignore their labels, and wrap real inputs in list roles.
// This leaves each as the plain button, radio button or tick box that it already contains, and names it.
(() => {
  const set = (element, name, value) => {
    if (element.getAttribute(name) === value) return;
    if (value === null) element.removeAttribute(name);
    else element.setAttribute(name, value);
  };
  const each = (selector, change) => document.querySelectorAll(selector).forEach(change);
  const labelOf = (control) => control?.closest(".field")?.querySelector("label").textContent ?? "Choices";

  function mend() {
    each(".dash-options-list[role], .dash-options-list-option:is([role], [aria-selected])", (element) => {
      set(element, "role", null);
      set(element, "aria-selected", null);
    });
    each(".dash-dropdown-focus-target", (hidden) => set(hidden, "tabindex", "-1"));
    each("button.dash-dropdown", (button) => {
      const shown = [...button.querySelectorAll(".dash-dropdown-value > *, .dash-dropdown-value-count")];
      set(button, "tabindex", "0");
      set(button, "aria-labelledby", null);
      set(button, "aria-description", shown.map((part) => part.textContent).join(", "));
    });
    const opened = document.querySelector(".dash-dropdown[data-state=open]");
    each(".dash-dropdown-content", (list) => set(list, "aria-label", labelOf(opened)));
    each(".dash-slider-thumb", (thumb) => set(thumb, "aria-label", labelOf(thumb)));
  }

  const changes = { subtree: true, childList: true, characterData: true, attributeFilter: ["aria-selected"] };
  new MutationObserver(mend).observe(document.body, changes);
})();
