"""The scene language, and resolving it."""
