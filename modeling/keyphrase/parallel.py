"""Using several cores. Half of tagging is Python, which torch's own threads do not speed up."""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

import torch

Item = TypeVar("Item")
Result = TypeVar("Result")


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
        generator=seeds,
        multiprocessing_context=start,
    )


class _Work:
    def __init__(self, function: Callable[[Any], Any]) -> None:
        self.function = function

    def __getitem__(self, item: Any) -> Any:
        return self.function(item)


def _unchanged(result: Result) -> Result:
    return result
