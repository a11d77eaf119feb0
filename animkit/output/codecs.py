"""The video formats, as ffmpeg's arguments."""

from typing import NamedTuple


class Codec(NamedTuple):
    arguments: str
    pixels: str
    """The pixel format in the file."""
    crf: int | None = None
    """The rate factor: the higher, the fewer bits."""
    note: str | None = None
    enlarged: "Codec | None" = None
    """What to use in its place for a clip that is scaled up."""


class Container(NamedTuple):
    arguments: str
    audio: str
    opaque: dict[str, Codec]
    """By quality."""
    alpha: dict[str, Codec]
    highest_crf: int = 0


_X264 = "-c:v libx264 -preset"
# Sprites move by whole pixels and seldom fade, so the searches for those things are off. Flat colours
# show errors in chroma, which gets more bits, as does whatever later frames will reuse (qcomp).
_LEAN = f"{_X264} veryfast -x264-params weightp=0:weightb=0:subme=1:scenecut=0:b-adapt=0:psy=0:aq-mode=0"
_SPRITES = Codec(
    f"{_LEAN}:b-pyramid=0:chroma-qp-offset=-4:qcomp=0.5",
    "yuv420p",
    23,
    # Large pixels move in jumps, which B-frames predict badly.
    enlarged=Codec(f"{_LEAN}:bframes=0:chroma-qp-offset=-3:rc-lookahead=4", "yuv420p", 20),
)
MP4 = Container(
    "-f mp4 -movflags +faststart",
    "aac",
    opaque={
        "draft": Codec(f"{_X264} ultrafast", "yuv420p", 26),
        "standard": _SPRITES,
        "best": Codec(f"{_X264} slow -tune animation", "yuv420p", 14),
        "lossless": Codec(
            "-c:v libx264rgb -preset veryfast -qp 0",
            "bgr0",
            note="lossless H.264 is for editing; QuickTime and most browsers do not play it",
        ),
    },
    alpha={},
    highest_crf=51,
)

_VP9 = "-c:v libvpx-vp9 -b:v 0 -row-mt 1"
_LOSSY_VP9 = {
    "draft": Codec(f"{_VP9} -deadline realtime -cpu-used 8", "yuv420p", 36),
    "standard": Codec(f"{_VP9} -deadline good -cpu-used 5", "yuv420p", 28),
    "best": Codec(f"{_VP9} -deadline good -cpu-used 2", "yuv420p", 16),
}
_LOSSLESS_VP9 = Codec(f"{_VP9} -lossless 1 -cpu-used 5", "gbrp", note="Safari does not play lossless VP9")
WEBM = Container(
    "-f webm",
    "libopus",
    opaque=_LOSSY_VP9 | {"lossless": _LOSSLESS_VP9},
    alpha={quality: codec._replace(pixels="yuva420p") for quality, codec in _LOSSY_VP9.items()},
    highest_crf=63,
)


def _quicktime(yuv: str, rgb: str) -> dict[str, Codec]:
    prores = {
        quality: Codec(f"-c:v prores_ks -profile:v 4444 -vendor apl0 -q:v {step}", yuv)
        for quality, step in {"draft": 12, "standard": 4, "best": 1}.items()
    }
    note = "ProRes is never exact, so this file uses the QuickTime Animation codec"
    return prores | {"lossless": Codec("-c:v qtrle", rgb, note=note)}


MOV = Container(
    "-f mov -movflags +faststart",
    "pcm_s16le",
    opaque=_quicktime("yuv444p10le", "rgb24"),
    alpha=_quicktime("yuva444p10le", "argb"),
)
