"""One pool of threads. NumPy releases the interpreter lock, so they work side by side."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


@cache
def _pool() -> ThreadPoolExecutor:
    asked = os.environ.get("DTREE_THREADS", "")
    return ThreadPoolExecutor(
        max(1, int(asked)) if asked.isdecimal() else min(os.cpu_count() or 1, 8)
    )


def each(work: Callable[[Item], Result], items: Sequence[Item], worthwhile: bool) -> list[Result]:
    """The results in the order of the items, however many threads there are."""
    return list(_pool().map(work, items) if worthwhile and len(items) > 1 else map(work, items))
