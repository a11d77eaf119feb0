"""Explaining a failed check, with the help of the scene's past where git has it."""

import tempfile
from pathlib import Path

from animkit.pipeline import Scene
from animkit.review.compare.cells import changed_sheets
from animkit.review.compare.change import Change, describe_change
from animkit.review.compare.lock import Lock
from animkit.review.git.history import GitError
from animkit.review.report.report import Report

from .locked_commit import locked_scene


def explain_failure(
    name: str,
    file: Path | None,
    scene: Scene,
    lock_file: Path,
    locks: tuple[Lock, Lock],
    report: Report | None,
) -> tuple[Change, tuple[str, ...]]:
    """What changed from the old lock to the new, and notes on what the report lacks."""
    old, new = locks
    # A lock holds neither the values of the keys nor an art file's own frames.
    needs_past = report or old.head.scene != new.head.scene or len(scene.frame_starts) > 1
    with tempfile.TemporaryDirectory(prefix="animkit-", ignore_cleanup_errors=True) as scratch:
        before, why_not = None, "was made in Python"
        if file and needs_past:
            try:
                before, old_folder = locked_scene(file, scene, lock_file, old, Path(scratch))
            except GitError as error:
                why_not = str(error)
        change = describe_change(old, new, scene, lock_file.parent, before)
        if report and file and before:
            sheets = list(changed_sheets(before, scene, (old_folder, file.parent)))
            report.add(name, {"before": before, "after": scene}, change.frames, sheets)
        elif report:
            report.add(name, {"after": scene})
            return change, (f'the report has no "before": {name}: {why_not}',)
    return change, ()
