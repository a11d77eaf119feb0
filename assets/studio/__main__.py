"""Redraw every picture in the folder above."""

from pathlib import Path

from . import font, parallax, roids
from .files import save

for subject in (font, parallax, roids):
    for name, canvas in subject.pictures().items():
        save(canvas, Path(__file__).parent.parent / name)
