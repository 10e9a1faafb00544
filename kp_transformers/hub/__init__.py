"""Exporting checkpoints and pushing them to the Hub."""
