"""Pictures spelled as letters, so that a test shows its own expected pixels."""

import numpy as np
from PIL import Image

COLORS = {
    ".": (0, 0, 0, 0),
    "k": (0, 0, 0, 255),
    "w": (255, 255, 255, 255),
    "r": (255, 0, 0, 255),
    "g": (0, 255, 0, 255),
    "b": (0, 0, 255, 255),
    "y": (255, 255, 0, 255),
    "m": (255, 0, 255, 255),
    "c": (0, 255, 255, 255),
}
LETTERS = {color: letter for letter, color in COLORS.items()}


def picture(text):
    """RGBA pixels from rows of letters, separated by spaces."""
    return np.array([[COLORS[letter] for letter in row] for row in text.split()], np.uint8)


def spell(pixels):
    """The reverse of `picture`. A colour with no letter is "?"."""
    return " ".join("".join(LETTERS.get(tuple(pixel), "?") for pixel in row) for row in pixels.tolist())


def save(path, pixels):
    Image.fromarray(picture(pixels) if isinstance(pixels, str) else pixels).save(path)
    return path


def read(path):
    with Image.open(path) as image:
        return np.array(image.convert("RGBA"))
