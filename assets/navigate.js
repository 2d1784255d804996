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

// On a page without figures, fetch plotly while the user reads, so that the next page draws at once.
setTimeout(() => {
  if (window.Plotly || !window._dashPlotlyJSURL || document.querySelector('script[src*="plotly.min.js"]')) return;
  document.body.append(Object.assign(document.createElement("script"), { src: window._dashPlotlyJSURL }));
}, 1000);
