"""A table of cases against interfaces."""

from collections.abc import Iterable, Iterator

from benchmarks import interfaces
from benchmarks.tables import print_table
from benchmarks.timing import Case, compare


def print_matrix(title: str, cases: Iterable[Case], authorization: str, seconds: float) -> None:
    """stdio has no plain request of its own, so it is set against WSGI's."""
    wsgi, asgi, stdio = interfaces.wsgi(), interfaces.asgi(), interfaces.stdio(authorization)

    def rows() -> Iterator[list[str]]:
        for case in cases:
            pairs = ((wsgi, wsgi), (asgi, asgi), (wsgi, stdio))
            timed = [compare(case, baseline, subject, seconds) for baseline, subject in pairs]
            yield [case.name, f"{timed[0].baseline_ms:.2f} ms", *(f"{t.ratio:.2f}" for t in timed)]

    print_table(title, ["", "Baseline", "WSGI", "ASGI", "stdio"], rows())
