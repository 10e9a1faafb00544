"""The pipeline inside other libraries, each of which is an optional extra."""
