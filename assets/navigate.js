// Go to another page without reloading. Dash follows the address on popstate.
window.goTo = (address) => {
  if (!address) return;
  history.pushState({}, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
  scrollTo(0, 0);
};

// Rewrite the address to match the view, without loading anything.
window.keepInAddress = (names, values) => {
  const query = new URLSearchParams(location.search);
  names.forEach((name, index) => query.set(name, values[index] ?? ""));
  history.replaceState(history.state, "", `?${query}`);
};
