"""python -m benchmarks.features SECONDS GROUP..."""

import sys
from itertools import chain

import django

from benchmarks.matrix import print_matrix

django.setup()

from benchmarks.features.cases import AUTHORIZATION, GROUPS  # noqa: E402

seconds, *groups = sys.argv[1:]
cases = chain.from_iterable(GROUPS[group]() for group in groups)
print_matrix("Features, as multiples of plain REST", cases, AUTHORIZATION, float(seconds))
