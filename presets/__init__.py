"""The scene files that ship with animkit."""
