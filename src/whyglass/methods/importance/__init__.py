"""Which columns matter: to the model, and in the data alone."""
