// An animation starts when it is first painted, so the three of a row wait for each other.
for (const row of document.querySelectorAll(".animations")) {
  const images = [...row.querySelectorAll("img")];
  const loaded = (image) => image.complete || new Promise((done) => (image.onload = image.onerror = done));
  row.style.visibility = "hidden";
  Promise.all(images.map(loaded)).then(() => {
    row.style.visibility = "";
    for (const image of images) image.classList.toggle("pixels", image.width >= image.naturalWidth);
  });
}

// The wipe: one changed frame at a time, with "before" clipped over "after".
const MOST_ZOOM = 24;
const CONTEXT = 14; // Pixels to keep in sight on each side of a change.

for (const viewer of document.querySelectorAll(".viewer")) {
  const $ = (selector) => viewer.querySelector(selector);
  const stills = JSON.parse(viewer.dataset.stills);
  const stage = $(".stage");
  const dots = [...viewer.querySelectorAll(".timeline button")];
  const pressed = (selector) => $(selector).getAttribute("aria-pressed") === "true";
  let index = 0;

  function place(element, ...box) {
    ["left", "top", "width", "height"].forEach((key, n) => (element.style[key] = `${box[n]}px`));
  }

  function draw() {
    const still = stills[index];
    const [x, y, width, height] = still.box;
    const room = [stage.clientWidth, stage.clientHeight];
    const zoomed = pressed(".zoom") && still.pixels > 0;
    const wanted = still.size.map((side, n) => (zoomed ? Math.min(side, still.box[n + 2] + 2 * CONTEXT) : side));
    const fit = Math.min(room[0] / wanted[0], room[1] / wanted[1], MOST_ZOOM);
    const zoom = fit >= 1 ? Math.floor(fit) : fit;
    const [left, top] = still.size.map((side, n) => {
      const spare = room[n] - side * zoom;
      const centred = room[n] / 2 - (still.box[n] + still.box[n + 2] / 2) * zoom;
      return Math.round(spare >= 0 ? spare / 2 : Math.min(0, Math.max(spare, centred)));
    });
    for (const side of ["before", "after", "difference"]) {
      $(`img.${side}`).src = still[side];
      place($(`img.${side}`), left, top, still.size[0] * zoom, still.size[1] * zoom);
    }
    place($(".outline"), left + x * zoom, top + y * zoom, width * zoom, height * zoom);
    $(".outline").hidden = !still.pixels;
    $(".marks").hidden = !pressed(".highlight");
    $(".frame").textContent = `Frame ${still.frame}`;
    const pixels = `${still.pixels.toLocaleString("en")} pixel${still.pixels === 1 ? "" : "s"}`;
    $(".amount").textContent = `${still.seconds.toFixed(2)} s · ${pixels}` + (still.pixels ? ` from ${x}, ${y}` : "");
    dots.forEach((dot, n) => dot.setAttribute("aria-current", n === index));
  }

  function go(to) {
    index = (to + stills.length) % stills.length;
    draw();
  }

  for (const button of [$(".zoom"), $(".highlight")]) {
    button.onclick = () => {
      button.setAttribute("aria-pressed", button.getAttribute("aria-pressed") !== "true");
      draw();
    };
  }
  $(".previous")?.addEventListener("click", () => go(index - 1));
  $(".next")?.addEventListener("click", () => go(index + 1));
  dots.forEach((dot, n) => (dot.onclick = () => go(n)));
  $("input").oninput = (event) => stage.style.setProperty("--wipe", `${event.target.value}%`);
  new ResizeObserver(draw).observe(stage);
  draw();
}
