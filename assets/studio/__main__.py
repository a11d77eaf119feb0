"""Redraw every picture in the folder above."""

from pathlib import Path

from . import countryside, dinos, explorer, flipbook, font, parallax, roids, shooter
from .files import save

for subject in (font, roids, parallax, flipbook, dinos, countryside, explorer, shooter):
    for name, canvas in subject.pictures().items():
        save(canvas, Path(__file__).parent.parent / name)
