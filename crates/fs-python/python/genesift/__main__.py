"""The `genesift` command."""

import signal
import sys

from genesift import _native


def main() -> None:
    """Run the command line of this process."""
    # Python's own handler would wait for the command to finish.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.run_command(sys.argv))


if __name__ == "__main__":
    main()
