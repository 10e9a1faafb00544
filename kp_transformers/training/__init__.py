"""From labelled documents to a checkpoint."""
