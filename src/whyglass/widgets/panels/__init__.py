"""The Explorer's panels. Each module holds the handlers of its namesake in ``js/panels``."""
