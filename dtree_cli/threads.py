"""One pool of threads. NumPy releases the interpreter lock, so they work side by side."""

import os
import threading
from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Executor

Item = TypeVar("Item")
Result = TypeVar("Result")
NAME = "dtree-worker"


@cache
def _pool() -> "Executor":
    from concurrent.futures import ThreadPoolExecutor

    asked = os.environ.get("DTREE_THREADS", "")
    count = max(1, int(asked)) if asked.isdecimal() else min(os.cpu_count() or 1, 8)
    return ThreadPoolExecutor(count, NAME)


def each(work: Callable[[Item], Result], items: Sequence[Item], worthwhile: bool) -> list[Result]:
    """The results in the order of the items, however many threads there are."""
    # A worker that waited for the pool could wait for itself.
    if worthwhile and len(items) > 1 and not threading.current_thread().name.startswith(NAME):
        return list(_pool().map(work, items))
    return list(map(work, items))
