"""Changing keys of a scene from outside, as `--set` does."""

import re
import tomllib
from collections.abc import Iterator
from typing import Any

from animkit.errors import AnimkitError, suggest
from animkit.scene.resolve.names import default_name

Table = dict[str, Any]
_TABLES = ("art", "layer", "camera", "event", "output")


def parse_setting(text: str) -> tuple[str, Any]:
    """Split KEY=VALUE. The value is TOML where it can be, and otherwise text. An empty one is None."""
    key, equals, value = (part.strip() for part in text.partition("="))
    if not equals or not key:
        raise AnimkitError(f'--set "{text}": write it as KEY=VALUE, such as sky.velocity=[2,0]')
    try:
        return key, tomllib.loads(f"value = {value}")["value"]
    except (ValueError, RecursionError):
        return key, value or None


def override(data: Table, key: str, value: Any) -> None:
    """Set a dotted key, or with None remove it. Layers, sprites, shots and events go by name or number."""
    *path, last = re.findall(r"[^.\[\]]+", key) or [key]
    targets: list[Any] = [data]
    if path and path[0] not in _TABLES:
        targets = _named(list(_everything(data)), path.pop(0), _TABLES)
    for step in path:
        if step in ("layer", "sprite", "shot", "event"):
            targets = [
                target.setdefault(step, []) if isinstance(target, dict) else None for target in targets
            ]
        else:
            targets = [found for target in targets for found in _children(target, step, data)]
    for target in targets:
        if isinstance(target, list):
            target[_index(target, last)] = value
        elif not isinstance(target, dict):
            raise AnimkitError(f'what comes before "{last}" is not a table; set it as a whole')
        elif value is None:
            target.pop(last, None)
        else:
            target[last] = value


def _tables(value: Any) -> list[Table]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _everything(data: Table) -> Iterator[Table]:
    for layer in _tables(data.get("layer")):
        yield layer
        yield from _tables(layer.get("sprite"))
        yield from _tables(layer.get("shot"))
    yield from (event for event in _tables(data.get("event")) if event.get("name"))


def _named(tables: list[Table], name: str, others: tuple[str, ...] = ()) -> list[Table]:
    names = [str(table.get("name") or default_name(table.get("art"), table.get("type"))) for table in tables]
    if name not in names:
        raise AnimkitError(f'unknown name "{name}"; {suggest(name, [*names, *others])}')
    found = [table for table, own in zip(tables, names, strict=True) if own == name]
    return [table for table in found if table.get("name")] or found


def _index(items: list[Any], step: str) -> int:
    if not re.fullmatch("[0-9]{1,9}", step) or int(step) >= len(items):
        raise AnimkitError(f'"{step}" is not in a list of {len(items)}; count from 0, or give a name')
    return int(step)


def _children(parent: Any, step: str, data: Table) -> list[Any]:
    if isinstance(parent, list):
        return [parent[_index(parent, step)]] if step.isdecimal() else _named(_tables(parent), step)
    if not isinstance(parent, dict):
        return [None]
    if step not in parent and id(parent) == id(data.get("art")):
        raise AnimkitError(f'no [art] table is named "{step}"; {suggest(step, parent)}')
    if parent.get(step) is None:
        parent[step] = {}
    return [parent[step]]
