"""Explain machine-learning models, live, in a notebook."""
