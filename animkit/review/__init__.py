"""Seeing what scenes look like, and what changed: reels, the live preview, locks and diffs."""
