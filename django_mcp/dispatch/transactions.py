"""Keeping ATOMIC_REQUESTS away from a view of ours."""

from typing import Any

from django.db import connections, transaction


def never_atomic(view: Any) -> Any:
    # The bare decorator covers the default database alone.
    for alias in connections:
        view = transaction.non_atomic_requests(using=alias)(view)
    return view
