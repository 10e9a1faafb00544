"""The comparing and refreshing of shown outputs."""

import pytest

from .examples import find_examples, is_same_output, with_outputs

PAGE = (
    "```python\na\n```\n\n```text\nold\n```\n\n"
    "```bash\nb\n```\n\nA file:\n\n```text\nkept\n```\n\n"
    "```bash\nc\n```\n\n```text\n```\n"
)


@pytest.mark.parametrize(
    ("printed", "is_same"),
    [
        ("0.25 9% whale 3", True),
        ("0.26   10% whale 3", True),
        ("0.27 9% whale 3", False),
        ("0.25 11% whale 3", False),
        ("0.25 9% whales 3", False),
        ("0.25 9% whale 4", False),
        ("0.25 9% whale 3\n0.10 2% squid 1", False),
    ],
)
def test_only_a_last_digit_may_differ(printed, is_same):
    assert is_same_output("0.25  9% whale 3", printed) == is_same


def test_only_a_block_directly_below_an_example_is_its_output():
    refreshed = with_outputs(PAGE, find_examples(PAGE, "python", "bash"), ["one\ntwo\n", "unshown\n", "three\n"])
    assert refreshed == PAGE.replace("old", "one\ntwo").replace("text\n```", "text\nthree\n```")
