"""Timing work in a process of its own, so that no measurement inherits another's memory or caches."""

import multiprocessing
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any, TypeVar

Result = TypeVar("Result")


def in_fresh_process(function: Callable[..., Result], *arguments: Any) -> Result:
    # A process forked from a small server starts with a small peak of memory; a spawned one inherits its parent's.
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([])
    with ProcessPoolExecutor(1, context) as process:
        return process.submit(function, *arguments).result()


def timed(function: Callable[..., Result], *arguments: Any) -> tuple[Result, float]:
    start = time.perf_counter()
    result = function(*arguments)
    return result, time.perf_counter() - start


def peak_megabytes() -> float:
    """Of this process or its largest worker."""
    peak = max(resource.getrusage(of).ru_maxrss for of in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return peak / (2**20 if sys.platform == "darwin" else 2**10)
