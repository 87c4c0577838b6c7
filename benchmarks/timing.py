"""Comparing the process CPU time of two requests."""

import random
import statistics
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from time import process_time

from benchmarks.interfaces import Send
from benchmarks.requests import Request

#: Given the baseline's answer and the subject's, says whether the subject's is right.
Check = Callable[[bytes, bytes], bool]

FEWEST_ROUNDS = 41

# CPython maps and unmaps memory for each call that crosses the end of a 16 KB chunk of its stack.
# Whether a hot loop lies there is an accident of depth that can add half to either request.
FRAMES_IN_A_CHUNK = 160


@dataclass(frozen=True)
class Case:
    name: str
    baseline: Request
    subject: Request
    check: Check


@dataclass(frozen=True)
class Comparison:
    baseline_ms: float
    subject_ms: float
    ratio: float


def compare(case: Case, baseline: Send, subject: Send, seconds: float) -> Comparison:
    """Alternate the two, so that whatever disturbs one disturbs the other. Take medians."""
    rounds: list[tuple[float, float]] = []
    one_round, depths = partial(_round, case, baseline, subject), random.Random(0)
    # stdio answers in another thread, so only its baseline would be moved.
    deepest = FRAMES_IN_A_CHUNK if baseline is subject else 0
    for _ in range(3):
        one_round()
    deadline = process_time() + seconds
    while len(rounds) < FEWEST_ROUNDS or process_time() < deadline:
        rounds.append(_at_depth(depths.randint(0, deepest), one_round))
    plain, ours = (statistics.median(times) * 1000 for times in zip(*rounds, strict=True))
    return Comparison(plain, ours, statistics.median(b / a for a, b in rounds))


def _at_depth(frames: int, run: Callable[[], tuple[float, float]]) -> tuple[float, float]:
    return _at_depth(frames - 1, run) if frames else run()


def _round(case: Case, baseline: Send, subject: Send) -> tuple[float, float]:
    start = process_time()
    expected = baseline(case.baseline)
    middle = process_time()
    answer = subject(case.subject)
    end = process_time()
    if not case.check(expected, answer):
        raise AssertionError(f"{case.name}: {answer[:500]!r} does not answer {expected[:500]!r}")
    return middle - start, end - middle
