"""What most people use: frames drawn with Pillow, and written by imageio or MoviePy.

`python usual.py imageio|moviepy OUTPUT` plays script.json from the working directory.
"""

import json
import sys
from pathlib import Path

import numpy as np
from PIL import Image


def painter(script):
    width, height = script["size"]
    files = {entry[0] for entry in script["scrolls"] + script["sprites"]}
    art = {path: Image.open(path).convert("RGBA") for path in files}
    greys = [[128] * len(script["stars"])]
    for twinkles in script["twinkles"]:
        greys.append([dict(twinkles).get(star, grey) for star, grey in enumerate(greys[-1])])

    def paint(tick):
        screen = Image.new("RGB", (width, height))
        for place, grey in zip(script["stars"], greys[tick + 1], strict=True):
            screen.putpixel(place, (grey,) * 3)
        for path, y, speed in script["scrolls"]:
            image = art[path]
            for x in range(tick * speed % image.width - image.width, width, image.width):
                screen.paste(image, (x, y), image)
        for path, count, pace, motions in script["sprites"]:
            w, h, frame = art[path].width // count, art[path].height, tick // pace % count
            image = art[path].crop((frame * w, 0, frame * w + w, h))
            for x, y, dx, dy in motions:
                place = (
                    int((x + dx * tick + w) % (width + w)) - w,
                    int((y + dy * tick + h) % (height + h)) - h,
                )
                screen.paste(image, place, image)
        return np.asarray(screen)

    return paint


def main(library, output):
    script = json.loads(Path("script.json").read_text())
    paint, ticks = painter(script), range(script["frames"])
    if library == "moviepy":
        from moviepy import VideoClip

        clip = VideoClip(lambda seconds: paint(round(seconds * 30)), duration=len(ticks) / 30)
        writers = {".gif": clip.write_gif, ".mp4": clip.write_videofile, ".png": clip.write_images_sequence}
        return writers[Path(output).suffix](output, fps=30, logger=None)
    import imageio.v2 as imageio

    if output.endswith(".png"):
        return [imageio.imwrite(output % tick, paint(tick)) for tick in ticks]
    options = {"duration": 1000 / 30} if output.endswith(".gif") else {"fps": 30, "macro_block_size": 2}
    return imageio.mimwrite(output, [paint(tick) for tick in ticks], **options)


if __name__ == "__main__":
    main(*sys.argv[1:])
