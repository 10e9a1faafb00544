"""Both papers' experiments: `python -m benchmarks.reproduction --help`."""
