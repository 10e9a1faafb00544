"""Words, keys and spans. Nothing here needs torch or a model."""
