"""Everything that inference needs. The folder is flat because it is copied into every checkpoint."""
