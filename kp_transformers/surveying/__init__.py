"""What a collection of papers is about: its terms, themes and trends."""
