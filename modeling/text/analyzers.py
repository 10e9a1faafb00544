"""The analyzers that a config can name."""

from .analyzer import Analyzer
from .english_1 import English1
from .english_2 import English2
from .multilingual_1 import Multilingual1

ANALYZERS: dict[str, type[Analyzer]] = {analyzer.name: analyzer for analyzer in (English1, English2, Multilingual1)}
