const player = new Player();
const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
const title = document.title;
let scrolled = 0;

// Frames come from strips loaded as images, which unlike fetch() works on file:// too.
function withStrips(clip) {
  const count = Math.ceil(clip.frames / clip.strip);
  let strips = new Map();
  const load = (index) =>
    new Promise((resolve, reject) => {
      const image = new Image();
      image.onload = () => image.decode().catch(() => {}).then(() => resolve(image));
      image.onerror = reject;
      image.src = `${clip.place}/strip_${index}.png`;
    }).catch(() => void ($("missing").hidden = false));

  async function painter(frame) {
    const index = Math.floor(frame / clip.strip);
    const near = new Set([index, (index + 1) % count, (index + count - 1) % count]);
    strips = new Map([...near].map((each) => [each, strips.get(each) ?? load(each)]));
    const image = await strips.get(index);
    return image && ((context) => context.drawImage(image, -(frame % clip.strip) * clip.width, 0));
  }
  return { ...clip, painter };
}

function route() {
  const index = CLIPS.findIndex((clip) => `#${clip.anchor}` === location.hash);
  const clip = CLIPS[index];
  if (!$("gallery").hidden) scrolled = scrollY;
  [$("gallery").hidden, $("viewer").hidden, $("missing").hidden] = [!!clip, !clip, true];
  document.querySelectorAll(".details").forEach((details, each) => (details.hidden = each !== index));
  document.title = clip ? `${clip.name} · ${title}` : title;
  scrollTo(0, clip ? 0 : scrolled);
  player.show(null);
  if (!clip) return;
  $("name").textContent = clip.name;
  $("previous").href = `#${CLIPS.at(index - 1).anchor}`;
  $("next").href = `#${CLIPS[(index + 1) % CLIPS.length].anchor}`;
  $("picture").width = 0;
  player.seek(0);
  player.show(withStrips(clip));
  if (!calm) player.play();
}

$("still").onclick = () => {
  $("still").ariaPressed = $("still").ariaPressed !== "true";
  for (const image of document.querySelectorAll(".scene img")) {
    [image.src, image.dataset.other] = [image.dataset.other, image.src];
  }
};
$("filter").oninput = () => {
  const wanted = $("filter").value.trim().toLowerCase();
  for (const card of document.querySelectorAll(".scene")) card.hidden = !card.dataset.name.toLowerCase().includes(wanted);
};
addEventListener("keydown", (event) => event.key === "Escape" && !$("viewer").hidden && (location.hash = ""));
addEventListener("hashchange", route);
history.scrollRestoration = "manual";
if (calm) $("still").click();
route();
