// The SVG, PNG and CSV buttons under each figure. All three are made here, so they need no network.
(() => {
  // A spreadsheet runs text that starts like a formula; a leading apostrophe keeps it text.
  const cell = (value) =>
    typeof value === "string" ? `"${value.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"` : (value ?? "");

  const PIXELS_PER_MM = 5; // which sets the text at about 7 points

  function save(content, type, download) {
    const href = URL.createObjectURL(new Blob(content, { type }));
    Object.assign(document.createElement("a"), { href, download }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  }

  document.addEventListener("click", async (event) => {
    const format = event.target.dataset?.save;
    if (!format) return;
    const figure = event.target.closest("figure");
    const plot = figure.querySelector(".js-plotly-plot");
    const filename = figure.dataset.name.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-/, "");
    if (format === "csv") {
      const text = plot.layout.meta.table.map((row) => row.map(cell).join(",")).join("\r\n");
      return save(["\ufeff", text, "\r\n"], "text/csv", `${filename}.csv`);
    }
    const onWhite = { data: plot.data, layout: { ...plot.layout, paper_bgcolor: "#fff" } };
    const size = { width: figure.querySelector("select").value * PIXELS_PER_MM, height: plot.clientHeight };
    if (format === "png") return window.Plotly.downloadImage(onWhite, { format, filename, scale: 4, ...size });
    const drawn = await window.Plotly.toImage(onWhite, { format, imageDataOnly: true, ...size });
    const svg = new DOMParser().parseFromString(drawn, "image/svg+xml").documentElement;
    for (const [side, pixels] of Object.entries(size)) svg.setAttribute(side, `${pixels / PIXELS_PER_MM}mm`);
    save([new XMLSerializer().serializeToString(svg)], "image/svg+xml", `${filename}.svg`);
  });
})();
