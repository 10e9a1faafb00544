"""A page that shows why a document got its keyphrases."""
