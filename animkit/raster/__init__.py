"""A draw list to pixels."""
