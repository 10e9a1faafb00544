"""What a training set says of a text's words and phrases, as arrays."""
