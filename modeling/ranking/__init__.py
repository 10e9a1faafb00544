"""From a search's scores to the list that a user gets."""
