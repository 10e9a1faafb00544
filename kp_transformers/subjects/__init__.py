"""Tagging with the subjects of a thesaurus, a taxonomy or a list of categories."""
