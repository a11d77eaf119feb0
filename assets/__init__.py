"""The presets' art and the bundled font."""
