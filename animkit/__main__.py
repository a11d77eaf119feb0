"""`python -m animkit` is the `animkit` command."""

from importlib import import_module

import_module("animkit.cli").main()
