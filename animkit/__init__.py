"""A headless, deterministic 2D sprite animation renderer and asset toolchain."""

import lazy_loader

# The public names are listed in __init__.pyi. Each is imported on first use, so that a command pays
# only for what it runs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
