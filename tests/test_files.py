import threading

import pytest

from kp_transformers import UsageError
from kp_transformers.files import locked


@pytest.mark.parametrize("name", ["out.csv", "."])
def test_a_lock_keeps_a_second_run_out_and_leaves_nothing(name, tmp_path):
    for _ in range(2):
        with locked(tmp_path / name), pytest.raises(UsageError, match="Another run"), locked(tmp_path / name):
            pass
    assert list(tmp_path.iterdir()) == []


def test_a_run_that_waits_goes_on_when_the_first_has_ended(tmp_path):
    order = []

    def second():
        with locked(tmp_path / "cache.jsonl", wait=True):
            order.append("second")

    waiting = threading.Thread(target=second)
    with locked(tmp_path / "cache.jsonl"):
        waiting.start()
        waiting.join(0.2)
        order.append("first")
    waiting.join()
    assert order == ["first", "second"]
