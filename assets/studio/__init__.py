"""Seeded code that draws the bundled art. `python -m animkit.assets.studio` rewrites the files."""
