"""How the prediction changes with a column."""
