// The SVG, PNG and CSV buttons under each figure. All three are made here, so they need no network.
(() => {
  // A spreadsheet runs text that starts like a formula; a leading apostrophe keeps it text.
  const cell = (value) =>
    typeof value === "string" ? `"${value.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"` : (value ?? "");

  document.addEventListener("click", (event) => {
    const format = event.target.dataset?.save;
    if (!format) return;
    const figure = event.target.closest("figure");
    const plot = figure.querySelector(".js-plotly-plot");
    const filename = figure.dataset.name.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-/, "");
    if (format === "csv") {
      const text = plot.layout.meta.table.map((row) => row.map(cell).join(",")).join("\r\n");
      const href = URL.createObjectURL(new Blob(["\ufeff", text, "\r\n"], { type: "text/csv" }));
      Object.assign(document.createElement("a"), { href, download: `${filename}.csv` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60000);
    } else {
      const onWhite = { data: plot.data, layout: { ...plot.layout, paper_bgcolor: "#fff" } };
      const size = { width: Math.max(plot.clientWidth, 640), height: plot.clientHeight, scale: format === "png" ? 3 : 1 };
      window.Plotly.downloadImage(onWhite, { format, filename, ...size });
    }
  });
})();
