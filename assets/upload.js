// Drop zones: send the files to the zone's address, show progress and problems, and go on to the page that comes back.
(() => {
  const element = (tag, properties, ...children) => {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  };
  const MOST_FILES = 900; // the server takes up to 1,000 parts in a form
  const megabytes = (bytes) => `${Math.round(bytes / 1e6)} MB`;

  function send(zone, files, hasFolder = false) {
    if (!files.length) return;
    const status = zone.nextElementSibling;
    const refuse = (lines) => {
      const list = element("ul", {}, ...lines.map((line) => element("li", {}, line)));
      status.replaceChildren(element("div", { className: "notice bad" }, element("strong", {}, "Nothing was added"), list));
    };
    if (hasFolder) return refuse(["A folder cannot be sent. Drop the files in it, or a zip of it."]);
    if (files.length > MOST_FILES) return refuse([`Add at most ${MOST_FILES} files at a time, or put them in a zip.`]);
    const form = new FormData();
    let total = 0;
    for (const file of files) {
      // The server words the refusal of a file that is too large; it needs only the name for that.
      if (file.size > zone.dataset.fileLimit) form.append("too_large", file.name);
      else {
        form.append("files", file);
        total += file.size;
      }
    }
    if (total > zone.dataset.totalLimit * 0.99) {
      return refuse([`These files come to ${megabytes(total)}. Add at most ${megabytes(zone.dataset.totalLimit)} at a time.`]);
    }
    const bar = element("progress", { max: 1, ariaLabel: "Upload" });
    const label = element("span", { className: "muted" }, "Sending…");
    status.replaceChildren(element("div", { className: "progress" }, bar, label));
    const request = new XMLHttpRequest();
    request.responseType = "json";
    request.upload.onprogress = (event) => (bar.value = event.loaded / event.total);
    request.upload.onload = () => (label.textContent = "Reading…");
    request.onloadend = () => {
      if (request.response?.next) window.goTo(request.response.next);
      else refuse(request.response?.problems ?? ["The files did not arrive. Check that the dashboard is still running."]);
    };
    request.open("POST", zone.dataset.to);
    request.send(form);
  }

  document.addEventListener("click", (event) => {
    const zone = event.target.closest(".drop-zone");
    if (!zone) return;
    const picker = element("input", { type: "file", multiple: true, onchange: () => send(zone, [...picker.files]) });
    picker.click();
  });
  for (const name of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(name, (event) => {
      const zone = document.querySelector(".drop-zone");
      if (!zone || !event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      zone.classList.toggle("over", name === "dragover");
      if (name === "drop") {
        zone.scrollIntoView({ block: "center" });
        const hasFolder = [...event.dataTransfer.items].some((item) => item.webkitGetAsEntry()?.isDirectory);
        send(zone, [...event.dataTransfer.files], hasFolder);
      }
    });
  }
})();
