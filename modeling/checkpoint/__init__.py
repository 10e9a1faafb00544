"""Saving a model as a whole repository, and opening those of earlier releases."""
