"""Everything that inference needs. A flattened copy travels with every checkpoint."""
