"""Shapley values of the user's columns: one definition, several routes."""
