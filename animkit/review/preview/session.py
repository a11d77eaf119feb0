"""The scene that a preview shows, kept in step with its files and with the choices made on the page."""

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from threading import Condition, Event
from typing import Any, NamedTuple

from animkit import pipeline
from animkit.review.compare.wording import listed, short_path
from animkit.review.pages.markup import anchor
from animkit.review.player import animations
from animkit.review.reload import explained, found_by, open_lookups, saved_since, with_source
from animkit.scene.load.open import Source
from animkit.system.lookups import Lookup, listening

from .command_line import render_command
from .loaded_scene import LoadedScene

_POLL_SECONDS, _SETTLE_SECONDS, _RETRY_SECONDS = 0.03, 0.01, 0.15
_REST_PER_WORK = 4
"""Polling and retrying rest this many times as long as they took, so they never fill a core."""


class Subject(NamedTuple):
    """What the preview was started on."""

    name: str
    source: Source
    paths: Sequence[str]
    """As they were typed. A scene that was made in Python has none."""
    options: Mapping[str, Any]


class Choices(NamedTuple):
    """What the page has changed. None leaves the preview as it was started."""

    seed: int | None = None
    animation: str | None = None

    def applied_to(self, options: Mapping[str, Any]) -> Mapping[str, Any]:
        if self.animation is not None:
            options = animations.with_choice(options, self.animation)
        return options if self.seed is None else {**options, "seed": self.seed}


class _Inputs(NamedTuple):
    """It differs whenever a load might."""

    choices: Choices
    stamps: dict[Path, object]
    found: list[list[str]]


class Session:
    """`state` is what the page is told. It is replaced, never altered, and `changed` hears of it."""

    def __init__(
        self, subject: Subject, report: Callable[[str | None], None], notify: Callable[[str], None]
    ) -> None:
        self.subject, self._report, self._notify = subject, report, notify
        self.changed, self.stopped = Condition(), Event()
        self.choices = Choices()
        self.loaded: LoadedScene | None = None
        self.state: dict[str, Any] = {"name": subject.name, "anchor": anchor(subject.name)}
        self.state |= {"clip": None, "error": None, "animations": []}
        self._loaded_choices = self.choices
        self._files: list[Path] = []
        self._lookups: list[Lookup] = []
        self._is_broken = False
        start = time.time()
        self._load()
        self._seen = None if saved_since(start, self._files) else self._read_inputs()

    def fail(self, loaded: LoadedScene, error: Exception) -> None:
        """A scene may load, and yet break as it plays."""
        with self.changed:
            if loaded is self.loaded:
                self._publish({"error": explained(error, loaded.scene.source)})

    def stop(self) -> None:
        with self.changed:
            self.stopped.set()
            self.changed.notify_all()

    def watch(self) -> None:
        """Poll until stopped. Unlike the system's notices, that works on network and container mounts too.

        A broken scene is simply tried again, since another program may have been holding one of its files.
        """
        rest, retry_at = _POLL_SECONDS, 0.0
        while not self.stopped.wait(rest):
            start = time.monotonic()
            inputs = self._read_inputs()
            rest = max(_POLL_SECONDS, _REST_PER_WORK * (time.monotonic() - start))
            if inputs == self._seen:
                if not self._is_broken or start < retry_at:
                    continue
            elif self.stopped.wait(_SETTLE_SECONDS) or self._read_inputs() != inputs:
                continue  # A file is still being written.
            self._name_changed_files(inputs)
            # If this load reads new files, the next poll differs, so a save during the load is not missed.
            self._seen = inputs
            self._load()
            retry_at = time.monotonic() + max(_RETRY_SECONDS, _REST_PER_WORK * (time.monotonic() - start))

    def _read_inputs(self) -> _Inputs:
        stamps = {path: _file_stamp(path) for path in self._files}
        return _Inputs(self.choices, stamps, [*map(found_by, self._lookups)])

    def _name_changed_files(self, inputs: _Inputs) -> None:
        before = self._seen.stamps if self._seen else {}
        if changed := [path for path, stamp in inputs.stamps.items() if before.get(path, stamp) != stamp]:
            self._notify(f"changed: {listed(map(short_path, changed))}")

    def _load(self) -> None:
        choices, lookups = self.choices, list[Lookup]()
        options = choices.applied_to(self.subject.options)
        settings = {
            "choices": {
                key: None if value is None else str(value) for key, value in choices._asdict().items()
            },
            "animation": animations.choice_in(options),
            "overridesSeed": "seed" in options,
        }
        try:
            with listening(lookups.append):
                loaded = LoadedScene(pipeline.load(self.subject.source, **options))
        except Exception as error:
            self._is_broken = True
            self._publish(settings | {"error": explained(error, self.subject.name)})
            return
        self._files = [*loaded.scene.files, *loaded.audio_files]
        self._lookups, self._is_broken = open_lookups(lookups, self._files), False
        command = self._command(options, loaded)
        self._tell_terminal(loaded, choices, command)
        names = loaded.scene.animation_names
        menu = [
            {"value": each, "label": animations.label_of(each)} for each in animations.choices_among(names)
        ]
        with self.changed:
            self.loaded, self._loaded_choices = loaded, choices
            self._publish(
                settings
                | {"clip": loaded.description(), "error": None, "command": command, "animations": menu}
            )

    def _command(self, options: Mapping[str, Any], loaded: LoadedScene) -> str:
        """APNG is exact, but only a video has sound."""
        output = "preview.mp4" if loaded.has_sound else "preview.apng"
        return render_command(self.subject.paths, options, output) if self.subject.paths else ""

    def _tell_terminal(self, loaded: LoadedScene, choices: Choices, command: str) -> None:
        """The notes that are new, and a new choice, so that a shuffled seed outlives the page."""
        for note in loaded.notes:
            if not (self.loaded and note in self.loaded.notes):
                self._notify(with_source(note, next(iter(self.subject.paths), self.subject.name)))
        if choices != self._loaded_choices:
            self._notify(f"now showing: {command or f'seed {loaded.scene.seed}'}")

    def _publish(self, changes: Mapping[str, Any]) -> None:
        with self.changed:
            before, self.state = self.state, {**self.state, **changes}
            if self.state == before:
                return
            self.changed.notify_all()
        is_first_load = before["clip"] is None and before["error"] is None
        if changes["error"] or not is_first_load:
            self._report(changes["error"])


def _file_stamp(path: Path) -> object:
    with suppress(OSError):
        status = path.stat()
        return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
    return None
