"""Altair specifications over named data sets."""
