"""The benchmarks' measures and protocols."""
