"""A validation split for a run that is given none."""

import heapq
import logging
import zlib

from datasets import Dataset

from ..modeling.text.errors import UsageError

logger = logging.getLogger(__name__)
_SHARE, _MOST = 0.1, 1000


def hold_out(documents: Dataset) -> tuple[Dataset, Dataset]:
    """Training and validation documents. A hash of the text draws the lots, so every run draws the same."""
    lots = {
        row: zlib.crc32(text.encode())
        for row, document in enumerate(documents)
        if document["keyphrases"] and (text := document["title"] + document["abstract"])
    }
    if len(lots) < 2:
        raise UsageError("Without `valid`, training needs at least two documents with text and keyphrases.")
    drawn = set(heapq.nsmallest(min(max(round(_SHARE * len(lots)), 1), _MOST), lots, key=lots.__getitem__))
    logger.info("Validating on %d of the training documents.", len(drawn))
    rest = [row for row in range(len(documents)) if row not in drawn]
    return documents.select(rest, keep_in_memory=True), documents.select(sorted(drawn), keep_in_memory=True)
