"""Measurements of quality and speed. The package itself needs none of this."""
