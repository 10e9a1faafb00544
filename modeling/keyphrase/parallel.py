"""Using several cores. Half of tagging is Python, which torch's own threads do not speed up."""

import gc
import multiprocessing
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

import torch

Item = TypeVar("Item")
Result = TypeVar("Result")
_WORTH_A_WORKER = 256  # documents


def map_ahead(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """`map`, in a thread that keeps one item ahead, so that text is prepared while a GPU computes."""
    with ThreadPoolExecutor(1) as thread:
        waiting: deque[Future[Result]] = deque()
        for item in items:
            waiting.append(thread.submit(function, item))
            if len(waiting) > 1:
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)


def in_threads(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Two threads share torch's cores, so that one works on text while the other is in the network."""
    if (cores := torch.get_num_threads()) < 2:
        return list(map(function, items))
    try:
        with ThreadPoolExecutor(2, initializer=torch.set_num_threads, initargs=(cores // 2,)) as threads:
            return list(threads.map(function, items))
    finally:
        torch.set_num_threads(cores)  # for threads that start later


def usual_workers(documents: int) -> int:
    """One for each of torch's cores that has enough to do. A fork would copy the locks that another thread holds."""
    is_alone = all(thread.daemon or thread is threading.main_thread() for thread in threading.enumerate())
    is_main = threading.current_thread() is threading.main_thread() and not multiprocessing.current_process().daemon
    can_fork = sys.platform == "linux" and is_alone and is_main
    return max(min(torch.get_num_threads(), documents // _WORTH_A_WORKER), 1) if can_fork else 1


def in_processes(function: Callable[[Item], Result], items: Iterable[Item], workers: int) -> Iterator[Result]:
    """`map` in a DataLoader's workers, which take one core each and end with their parent."""
    seeds = torch.Generator()  # or it would draw on the user's random numbers
    work: Any = _Work(function)
    start = "fork" if sys.platform == "linux" else None  # any other way imports torch again in each
    yield from torch.utils.data.DataLoader(
        work,
        batch_size=None,
        sampler=items,
        num_workers=workers,
        collate_fn=_unchanged,
        worker_init_fn=_keep_memory_shared,
        generator=seeds,
        multiprocessing_context=start,
    )


class _Work:
    def __init__(self, function: Callable[[Any], Any]) -> None:
        self.function = function

    def __getitem__(self, item: Any) -> Any:
        return self.function(item)


def _keep_memory_shared(_: int) -> None:
    gc.freeze()  # a collection would write to every object of the parent's, and so copy it


def _unchanged(result: Result) -> Result:
    return result
