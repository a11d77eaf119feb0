const $ = (id) => document.getElementById(id);

// Plays a clip: {width, height, scale, frames, fps, painter}. `painter(n)` promises a function that draws
// frame n on a context. The clock picks the frame and one request is out at a time, so a slow source drops
// frames and never slows the clip.
class Player {
  #clip = null;
  #frame = 0;
  #since = null; // While playing: the clock's time at which #origin began.
  #origin = 0;
  #asked = null;
  #busy = false;

  constructor() {
    $("play").onclick = () => this.toggle();
    $("back").onclick = () => this.step(-1);
    $("forward").onclick = () => this.step(1);
    $("scrub").oninput = () => this.seek($("scrub").valueAsNumber);
    $("speed").onchange = () => this.playing && this.play();
    $("zoom").onchange = () => this.#fit();
    new ResizeObserver(() => this.#fit()).observe($("player"));
    addEventListener("keydown", (event) => this.#press(event));
    const tick = () => {
      this.#advance();
      requestAnimationFrame(tick);
    };
    tick();
  }

  get playing() {
    return this.#since !== null;
  }

  // Keeps its place, so that a reloaded scene goes on from the same frame.
  show(clip) {
    if (clip && this.#clip) this.#frame = Math.round((this.#frame * clip.fps) / this.#clip.fps);
    [this.#clip, this.#asked, this.#busy] = [clip, null, false];
    if (!clip) return;
    this.#frame = Math.min(this.#frame, clip.frames - 1);
    $("scrub").max = clip.frames - 1;
    if (this.playing) this.play();
    this.#advance();
  }

  play() {
    [this.#since, this.#origin] = [performance.now(), this.#frame];
    $("play").ariaLabel = "Pause";
  }

  seek(frame) {
    [this.#since, this.#frame] = [null, frame];
    $("play").ariaLabel = "Play";
    this.#advance();
  }

  toggle() {
    if (this.playing) this.seek(this.#frame);
    else this.play();
  }

  step(by) {
    const count = this.#clip?.frames ?? 1;
    this.seek((((this.#frame + by) % count) + count) % count);
  }

  #press(event) {
    const stride = event.shiftKey ? 10 : 1;
    const action = {
      " ": () => this.toggle(),
      ArrowLeft: () => this.step(-stride),
      ArrowRight: () => this.step(stride),
      Home: () => this.seek(0),
      End: () => this.seek(this.#clip.frames - 1),
    }[event.key];
    const own = event.key === " " ? "button, select, input:not(#scrub)" : "select, input:not(#scrub)";
    const modified = event.altKey || event.ctrlKey || event.metaKey;
    if (!action || !this.#clip || modified || event.target.matches(own)) return;
    event.preventDefault();
    action();
  }

  async #advance() {
    const clip = this.#clip;
    if (!clip) return;
    if (this.playing) {
      const seconds = ((performance.now() - this.#since) / 1000) * $("speed").value;
      this.#frame = (this.#origin + Math.floor(seconds * clip.fps)) % clip.frames;
    }
    const frame = this.#frame;
    if (this.#busy || frame === this.#asked) return;
    [this.#busy, this.#asked] = [true, frame];
    $("scrub").value = frame;
    const paint = await clip.painter(frame).catch(() => null);
    if (clip !== this.#clip) return;
    this.#busy = false;
    if (paint) this.#draw(frame, paint);
  }

  #draw(frame, paint) {
    const [canvas, { width, height, frames, fps }] = [$("picture"), this.#clip];
    if (canvas.width !== width || canvas.height !== height) {
      Object.assign(canvas, { width, height });
      this.#fit();
    }
    const context = canvas.getContext("2d");
    context.clearRect(0, 0, width, height);
    paint(context);
    canvas.dataset.frame = frame;
    const [last, length] = [`${frames - 1}`, (frames / fps).toFixed(2)];
    const time = (frame / fps).toFixed(2).padStart(length.length);
    $("position").textContent = `${`${frame}`.padStart(last.length)} / ${last} · ${time} s`;
  }

  // A whole number of the screen's own pixels for each of the picture's, unless it must shrink.
  #fit() {
    const canvas = $("picture");
    const stage = canvas.parentElement;
    if (!canvas.width || !stage.offsetWidth) return;
    const room = Math.min(stage.offsetWidth / canvas.width, stage.offsetHeight / canvas.height, 16);
    const exact = ($("zoom").value || room) * devicePixelRatio;
    const zoom = (exact < 1 ? exact : Math.floor(exact)) / devicePixelRatio;
    stage.style.overflow = $("zoom").value ? "auto" : "hidden";
    Object.assign(canvas.style, { width: `${canvas.width * zoom}px`, height: `${canvas.height * zoom}px` });
    canvas.classList.toggle("pixels", exact >= 1);
    stage.scrollTo((stage.scrollWidth - stage.clientWidth) / 2, (stage.scrollHeight - stage.clientHeight) / 2);
  }
}
