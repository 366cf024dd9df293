"""Frozen results, each with a frame and a chart."""
