"""Reading documents from files and datasets, and writing results."""
