"""``python -m whyglass`` is the ``whyglass`` command."""

from whyglass.cli import main

main()
