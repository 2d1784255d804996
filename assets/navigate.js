// Go to another page without reloading. Dash follows the address on popstate.
window.goTo = (address) => {
  if (!address) return;
  history.pushState({}, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
  scrollTo(0, 0);
};
