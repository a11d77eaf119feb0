"""Ticks, randomness, motion, events and the camera. It ends in a draw list, and touches no file."""
