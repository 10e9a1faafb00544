"""Many documents at once: loading them, and tagging them with checks, a journal and resuming."""
