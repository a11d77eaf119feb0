"""How many threads draw a clip."""

from animkit.core.clip import Clip
from animkit.errors import AnimkitError
from animkit.system.parallel import Pool, cpu_count

_MOST_BYTES = 150_000_000
"""For all of the threads. With Python and its libraries, that keeps a 1080p render under 200 MB."""
_ENCODING_BYTES, _HOLDING_BYTES = 14, 30
"""What a thread was measured to need for each pixel that it writes, and for each of a frame that it holds."""


def drawing_pool(clip: Clip, jobs: int | None, *, holds_frames: bool = False) -> Pool:
    """`jobs` threads, or by default one a core, as far as the clip has frames and memory allows."""
    if jobs is not None and jobs < 1:
        raise AnimkitError(f"jobs: {jobs} is too low; the least is 1")
    # Frames are held as they are drawn, before they are enlarged.
    bytes_a_pixel = max(_ENCODING_BYTES * clip.scale**2, _HOLDING_BYTES if holds_frames else 0)
    affordable = max(2, _MOST_BYTES // (clip.size[0] * clip.size[1] * bytes_a_pixel))
    return Pool(min(jobs or min(cpu_count(), affordable), len(clip.numbers)))
