"""The analyzers that a config can name."""

from .analyzer import Analyzer
from .english import English3
from .frozen import English1, English2, Multilingual1
from .multilingual import Multilingual2

ANALYZERS: dict[str, type[Analyzer]] = {
    analyzer.name: analyzer for analyzer in (English1, English2, English3, Multilingual1, Multilingual2)
}
