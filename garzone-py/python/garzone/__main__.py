"""The `garzone` command."""

import sys

from ._garzone import run_command


def main() -> int:
    """Runs the command line, and returns its exit status."""
    return run_command(["garzone", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
