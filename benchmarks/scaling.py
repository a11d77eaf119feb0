"""Start-up, memory, simulation, and how cost grows with the job. `python -m benchmarks.scaling`."""

import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import chdir
from pathlib import Path

import animkit
from animkit import Range
from benchmarks import workloads
from benchmarks.harness import ANIMKIT, RUNS, table, timed, verdict

# Linux only: a child's `ru_maxrss` starts from its parent's, while VmHWM starts afresh.
PEAK = """
import atexit, re, animkit.cli
atexit.register(lambda: print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]))
animkit.cli.main()
"""


def cost(*arguments):
    """Seconds and peak megabytes: all workers, but not ffmpeg."""
    start = time.perf_counter()
    done = subprocess.run([sys.executable, "-c", PEAK, *map(str, arguments)], capture_output=True, check=True)
    return time.perf_counter() - start, int(done.stdout.split()[-1]) * 1024 / 1e6


def crowd(count, side):
    anywhere, speed = Range(min=0, max=side), Range(min=-2, max=2)
    balls = animkit.Sprite(
        name="ball", count=count, size=8, position=(anywhere,) * 2, velocity=(speed,) * 2, edge="bounce"
    )
    kick = animkit.Set(sprite="ball", velocity=(speed, speed))
    event = animkit.Event(collision=("ball", "ball"), shape="circle", set=kick)
    return animkit.Spec(size=(side, side), layer=[animkit.SpritesLayer(sprite=[balls])], event=[event])


def ticks_a_second(count, side, ticks):
    from animkit.engine.playback import Simulation
    from animkit.engine.world import World

    def once():
        scene = animkit.load(crowd(count, side))
        simulation, start = Simulation(World(scene)), time.perf_counter()
        simulation.seek(ticks * scene.clock.tick)
        return ticks / (time.perf_counter() - start)

    return max(once() for _ in range(RUNS))


def rows():
    ours = timed([*ANIMKIT, "render", "roids", "--frame", "0", "-o", "a.png"], runs=5 * RUNS)
    floor = timed([sys.executable, "-c", "import numpy, PIL.Image, click"], runs=5 * RUNS)
    figure = f"{ours:.3f} s, {ours / floor:.2f}× the {floor:.3f} s of importing numpy, Pillow and click"
    yield "A one-frame render", figure, "1.3× at most", verdict(ours <= 1.3 * floor)

    small, large = ticks_a_second(10_000, 2000, 300), ticks_a_second(100_000, 6325, 60)
    yield (
        "10,000 colliding 8 px actors in 2,000×2,000",
        f"{small:.0f} ticks a second",
        "300",
        verdict(small >= 300),
    )
    yield (
        "Ten times the actors and the area",
        f"{small / large:.1f}× the cost",
        "12× at most",
        verdict(small <= 12 * large),
    )

    for preset, output in ("roids", "a.gif"), ("roids", "a/"), ("roids", "a.mp4"), ("parallax", "a.gif"):
        (short, low), (long, high) = (
            cost("render", preset, "--seconds", seconds, "-o", output) for seconds in (20, 200)
        )
        figure = f"{low:.0f} MB, then {high:.0f} MB; {long / short:.1f}× the time"
        met = high <= 1.1 * low and long <= 11 * short
        yield f"{preset} to `{output}`: 20 s, then 200 s", figure, "the same memory", verdict(met)

    nested = 'seconds = 3\nart.a.path = "roids"\nlayer = [{ type = "image", art = "a" }]'
    Path("nested.toml").write_text(nested)
    low, high = (
        cost("render", "nested.toml", "--set", f"art.a.set.seconds={seconds}", "-o", "a.mp4")[1]
        for seconds in (20, 20_000)
    )
    figure = f"{low:.0f} MB, then {high:.0f} MB"
    yield (
        "3 s of a scene used as art: of 20 s, then 20,000 s",
        figure,
        "the same memory",
        verdict(high <= 1.1 * low),
    )

    for name in "soft", "upscale":
        workloads.write(workloads.workload(name, workloads.our_art()), Path())
        peaks = [cost("render", "scene.toml", "-o", output)[1] for output in ("a.gif", "a/", "a.mp4")]
        figure = ", ".join(f"{peak:.0f}" for peak in peaks) + " MB"
        yield f"{name} at 1080p to GIF, PNG and MP4", figure, "under 200 MB", verdict(max(peaks) < 200)

    sprites = "layer.1.sprite.0.count"
    workloads.write(workloads.workload("swarm", workloads.our_art()), Path())
    for count in 200, 2000:
        Path(f"sheets{count}").mkdir()
        for number in range(count):
            shutil.copy(workloads.ASSETS / "asteroid.bmp", f"sheets{count}/{number}.bmp")
    for what, command, amount in (
        ("area, to PNG", "render countryside --size {}x480 --seconds 3 -o b/", 640),
        ("sprites, to PNG", f"render scene.toml --set {sprites}={{}} -o b/", 1000),
        ("files, to masks", "make-mask sheets{}", 200),
    ):
        (short, low), (long, high) = (cost(*command.format(amount * times).split()) for times in (1, 10))
        figure = f"{long / short:.1f}× the time, {high / low:.1f}× the memory"
        yield (
            f"Ten times the {what}",
            figure,
            "10× at most",
            verdict(long <= 10 * short and high <= 10 * low),
        )


def main():
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        table("Start-up, simulation and growth", ["Job", "Measured", "Target", ""], rows())


if __name__ == "__main__":
    main()
