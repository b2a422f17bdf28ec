"""python -m conform: the program, with suites in Python too."""

import os
import signal
import sys

from ._host import Host


def main() -> int:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Several workers share the cores, so a framework's idle threads must not spin.
    os.environ.setdefault("OMP_WAIT_POLICY", "passive")
    return Host().main(sys.argv[1:])


if __name__ == "__main__":
    sys.exit(main())
