const player = new Player();
let take = null;

function setStatus(text, mood) {
  Object.assign($("status"), { textContent: text, className: `badge ${mood}` });
}

function withServer(clip) {
  async function painter(frame) {
    const response = await fetch(`frames/${clip.take}/${frame}`);
    if (!response.ok) return null;
    const pixels = new ImageData(new Uint8ClampedArray(await response.arrayBuffer()), clip.width, clip.height);
    return (context) => context.putImageData(pixels, 0, 0);
  }
  return { ...clip, painter };
}

// A browser allows six connections to a server, so only tabs in view hold one.
let states = null;
function listen() {
  states?.close();
  if (document.hidden) return;
  states = new EventSource("states");
  states.onerror = () => {
    setStatus("disconnected", "warn");
    player.show((take = null));
  };
  states.onmessage = (message) => {
    const { clip, error } = JSON.parse(message.data);
    Object.assign($("error"), { textContent: error, hidden: !error });
    setStatus(...(error ? ["broken", "bad"] : ["live", "good"]));
    if (!clip || clip.take === take) return;
    take = clip.take;
    $("seed").value = clip.seed;
    const size = `${clip.width * clip.scale}×${clip.height * clip.scale}`;
    const [seconds, fps] = [clip.frames / clip.fps, clip.fps].map((number) => +number.toPrecision(4));
    const frames = `${clip.frames.toLocaleString("en")} frame${clip.frames === 1 ? "" : "s"}`;
    $("facts").textContent = [size, `${seconds} s`, `${fps} fps`, frames, ...clip.notes].join(" · ");
    player.show(withServer(clip));
  };
}

const reseed = (seed) => fetch(`seed/${seed}`, { method: "PUT" }).catch(() => {});
$("seed").onchange = () => $("seed").reportValidity() && reseed($("seed").value);
$("shuffle").onclick = () => reseed(Math.floor(Math.random() * 1e6));
$("reset").onclick = () => reseed("");
addEventListener("visibilitychange", listen);
listen();
if (matchMedia("(prefers-reduced-motion: reduce)").matches) player.seek(0);
else player.play();
