"""``python -m wordkin``."""

from wordkin.cli import main

main()
