"""The analyzers that a config can name."""

from .analyzer import Analyzer
from .english_1 import English1
from .english_2 import English2
from .english_3 import English3
from .multilingual import Multilingual1, Multilingual2

ANALYZERS: dict[str, type[Analyzer]] = {
    analyzer.name: analyzer for analyzer in (English1, English2, English3, Multilingual1, Multilingual2)
}
