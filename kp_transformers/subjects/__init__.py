"""Tagging with a thesaurus or another controlled vocabulary."""
