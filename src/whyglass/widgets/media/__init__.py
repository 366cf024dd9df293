"""The widgets for texts and images."""
