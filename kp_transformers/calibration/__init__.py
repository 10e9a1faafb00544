"""Fitting a trained model's confidence and the defaults of its lists."""
