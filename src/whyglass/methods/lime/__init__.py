"""LIME: a weighted linear fit to the model's answers near one input."""
