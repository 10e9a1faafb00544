"""Counting a training set's phrases, and learning its word lists."""
