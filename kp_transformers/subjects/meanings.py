"""A vocabulary's subjects as the vectors of one encoder."""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import torch

from ..modeling.text.words import find_sorted
from .encoder import Encoder
from .subject import Subject, qualifier

_LANDMARKS = 1000  # labels that stand for a large vocabulary


class Meanings:
    """The vectors of the labels, and of the descriptions and qualifiers that some subjects have.

    Attributes:
        labels: [subjects, size], with which keyphrases are compared.
        topics: [subjects, size], with which texts are compared: the label's vector joined with the description's.
        centre: the direction that the labels share, which is what the vocabulary as a whole is about.
        landmarks: an even sample of `labels`.

    Args:
        arrays: as `encode` makes them and a saved vocabulary holds them.
    """

    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        self.arrays = arrays
        self.labels = torch.from_numpy(arrays["vectors"]).float()
        self.topics = self.labels
        if len(arrays["described"]):
            rows = arrays["described"]
            joined = self.labels[rows] + torch.from_numpy(arrays["descriptions"])
            self.topics = self.labels.clone()
            self.topics[rows] = torch.nn.functional.normalize(joined)
        self.centre = torch.nn.functional.normalize(self.topics.mean(0), dim=0)
        self.centralities = (self.topics @ self.centre).numpy()
        self.landmarks = self.labels[:: math.ceil(len(self.labels) / _LANDMARKS)].contiguous()

    @classmethod
    def encode(cls, subjects: Sequence[Subject], encoder: Encoder, labels: np.ndarray | None = None) -> "Meanings":
        """The meanings of the subjects to the encoder. `labels` are their labels' vectors, if those are known."""
        if labels is None:
            labels = encoder.labels([subject.label for subject in subjects]).numpy()
        described = [row for row, subject in enumerate(subjects) if subject.description]
        descriptions = [f"{subjects[row].label}: {subjects[row].description}" for row in described]
        qualifiers = {row: text for row, subject in enumerate(subjects) if (text := qualifier(subject.label))}
        return cls(
            {
                "vectors": labels,
                "described": np.array(described, np.int64),
                "descriptions": encoder.labels(descriptions).numpy(),
                "qualified": np.array(list(qualifiers), np.int64),
                "qualifiers": encoder.labels(list(qualifiers.values())).numpy(),
            }
        )

    def qualifiers(self, subjects: np.ndarray) -> torch.Tensor:
        """[subjects, size]: the vectors of these subjects' qualifiers, and zeros where there is none."""
        vectors = np.zeros((len(subjects), self.labels.shape[1]), np.float32)
        rows = find_sorted(self.arrays["qualified"], subjects)
        vectors[rows >= 0] = self.arrays["qualifiers"][rows[rows >= 0]]
        return torch.from_numpy(vectors)
