// In a saved report: draw each figure as it comes into view, and all of them before printing.
(() => {
  const waiting = new Set(document.querySelectorAll("[data-figure]"));
  const draw = (place) => {
    if (!waiting.delete(place)) return;
    const { data, layout } = JSON.parse(place.dataset.figure);
    window.Plotly.newPlot(place, data, layout, { displayModeBar: false, showSendToCloud: false, responsive: true });
  };
  const watcher = new IntersectionObserver((seen) => seen.forEach((each) => each.isIntersecting && draw(each.target)), {
    rootMargin: "1500px",
  });
  waiting.forEach((place) => watcher.observe(place));
  addEventListener("beforeprint", () => {
    document.querySelectorAll(".report details").forEach((each) => (each.open = true));
    waiting.forEach(draw);
  });
})();
