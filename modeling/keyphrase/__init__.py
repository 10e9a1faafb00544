"""What both models share."""
