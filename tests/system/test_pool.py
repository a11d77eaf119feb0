"""The pool of threads, and `frames` drawing ahead on it."""

import threading
from itertools import count, cycle, islice

import numpy as np
import pytest

import animkit
from animkit.system import pacing, parallel
from animkit.system.parallel import Pool


def test_work_overlaps_and_results_keep_their_order():
    meeting = threading.Barrier(3, timeout=30)
    with Pool(3) as pool:
        assert list(pool.map(lambda n: (meeting.wait(), n)[1], range(9))) == list(range(9))


def test_it_takes_only_a_few_items_ahead_through_two_stages():
    items = count()
    with Pool(3) as pool:
        assert list(islice(pool.map(str, pool.map(abs, items)), 3)) == ["0", "1", "2"]
    assert next(items) <= 3 + 2 * 3


@pytest.mark.parametrize("threads", [1, 3])
def test_an_error_in_taking_an_item_comes_after_the_results_before_it(threads):
    results = []
    with Pool(threads) as pool, pytest.raises(ZeroDivisionError):
        for result in pool.map(abs, (6 // n for n in (3, 2, 0, 1))):
            results.append(result)
    assert results == [2, 3]


def share_on_threads(monkeypatch, phases):
    """For each phase of 1,000 items, which cost some milliseconds on threads and alone, by a mock clock."""
    now, work, choices, shares = 0, 0, pacing.use_threads(2), []
    monkeypatch.setattr(pacing, "perf_counter", lambda: now)
    monkeypatch.setattr(pacing, "process_time", lambda: work)
    for on_threads, alone in phases:
        shares.append(0)
        for threaded in islice(choices, 1000):
            now += (on_threads if threaded else alone) / 1000
            work += alone / 1000
            shares[-1] += threaded / 1000
    return shares


@pytest.mark.parametrize(
    ("phases", "expected"),
    [
        ([(0.3, 0.2)], [0]),
        ([(0.2, 0.4)], [1]),
        ([(50, 100)], [1]),
        ([(0.3, 0.2), (10, 20)], [0, 1]),
        ([(0.3, 0.2), (1, 2), (1, 2)], [0, 1, 1]),
    ],
)
def test_threads_get_the_work_when_they_are_faster(monkeypatch, phases, expected):
    assert share_on_threads(monkeypatch, phases) == pytest.approx(expected, abs=0.15)


def test_large_items_are_never_tried_alone_however_many_cores_share_them(monkeypatch):
    assert share_on_threads(monkeypatch, [(1, 16)]) == [pytest.approx(1)]


def test_slow_items_after_quick_ones_go_to_threads_at_once(monkeypatch):
    assert share_on_threads(monkeypatch, [(0.3, 0.2), (25, 50)])[1] > 0.995


def test_results_and_errors_keep_their_order_as_work_moves_to_and_from_threads(monkeypatch):
    monkeypatch.setattr(parallel, "use_threads", lambda threads: cycle([True] * 4 + [False] * 2))
    results = []
    with Pool(3) as pool, pytest.raises(ZeroDivisionError):
        results.extend(pool.map(lambda n: (60 // n, threading.current_thread()), range(12, -9, -1)))
    assert [value for value, _ in results] == [60 // n for n in range(12, 0, -1)]
    assert [thread is threading.main_thread() for _, thread in results] == ([False] * 4 + [True] * 2) * 2


def test_frames_are_the_same_on_any_number_of_threads_which_end_with_the_iterator():
    scene, before = animkit.load("shooter", seconds=1), threading.active_count()
    for alone, pooled in zip(animkit.frames(scene, jobs=1), animkit.frames(scene, jobs=4), strict=True):
        assert np.array_equal(alone, pooled)
    frames = animkit.frames(scene, jobs=4)
    next(frames)
    del frames
    assert threading.active_count() <= before


def test_a_custom_layer_is_called_once_a_frame_in_order_on_the_callers_thread(tmp_path):
    calls = []

    def draw(seconds, seed):
        calls.append((seconds * 10, threading.get_ident()))
        return np.full((2, 2, 4), (len(calls), 0, 0, 255), np.uint8)

    spec = animkit.Spec(size=(2, 2), fps=10, seconds=2, layer=[animkit.CustomLayer(draw=draw)])
    animkit.render(spec, tmp_path / "a.gif", jobs=4)
    assert calls == [(number, threading.get_ident()) for number in range(20)]
