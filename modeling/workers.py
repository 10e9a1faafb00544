"""The one way in which the package uses several cores: worker processes, with one torch thread each.

Half of tagging is Python, which torch's own threads do not speed up.
"""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

import torch

Item = TypeVar("Item")
Result = TypeVar("Result")
_CAN_FORK = sys.platform == "linux"  # any other start imports torch again, and runs a script without a guard twice
_ITEMS_AHEAD = 2  # for each worker
_WATCH_EVERY = 0.5  # seconds
_function: Callable[[Any], Any]  # in a worker


def usual_workers(size: int, worth_a_worker: int = 64) -> int:
    """One for each of torch's cores that gets `worth_a_worker` of the `size` documents, where a fork is safe."""
    is_main = threading.current_thread() is threading.main_thread() and not multiprocessing.current_process().daemon
    # A fork would copy the locks that another thread holds.
    is_alone = all(thread.daemon or thread is threading.main_thread() for thread in threading.enumerate())
    if not (_CAN_FORK and is_main and is_alone):
        return 1
    return max(min(torch.get_num_threads(), size // worth_a_worker), 1)


def in_workers(function: Callable[[Item], Result], items: Iterable[Item], workers: int) -> Iterator[Result]:
    """As `map`, and as lazy but for a few items. With fewer than two `workers`, no process is started."""
    if workers < 2:
        yield from map(function, items)
        return
    context = multiprocessing.get_context("fork" if _CAN_FORK else "spawn")
    pool = ProcessPoolExecutor(workers, context, _start_worker, (function, os.getpid()))
    waiting: deque[Future[Result]] = deque()
    try:
        for item in items:
            waiting.append(pool.submit(_work, item))
            if len(waiting) > _ITEMS_AHEAD * workers:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    except BrokenProcessPool:
        raise ChildProcessError(
            "A worker process was killed, perhaps for lack of memory. Run the same command again, with fewer workers "
            "if it recurs: a run with an output goes on where it stopped."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker(function: Callable[[Any], Any], parent: int) -> None:
    global _function
    _function = function
    torch.set_num_threads(1)
    gc.freeze()  # a collection would write to every object of the parent's, and so copy it
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C too, and ends the pool
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    """A killed parent cannot end its workers. On Windows they keep its id, and only its handle tells."""
    handle: Any = multiprocessing.parent_process()
    while handle.is_alive() and (os.name == "nt" or os.getppid() == parent):
        time.sleep(_WATCH_EVERY)
    os._exit(1)


def _work(item: Any) -> Any:
    return _function(item)
