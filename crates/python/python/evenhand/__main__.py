"""The `evenhand` command, which is the Rust one."""

import signal
import sys

from evenhand import _native


def main() -> int:
    """Runs the command on this process's arguments."""
    # Python's own handler would wait for the command to end.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.command(["evenhand", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
