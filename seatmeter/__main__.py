"""The `seatmeter` command."""

import gc
import os
import sys


def main() -> None:
    # A short command spends most of its time on imports and on exiting. Garbage collection only slows both.
    gc.set_threshold(50_000)
    try:
        # Claude Code runs the status line after every message, so it cannot wait for the other imports.
        if sys.argv[1:2] == ["statusline"] and sys.argv[2:3] not in (["-h"], ["--help"]):
            from seatmeter.etl.runtimes.claude_code.statusline import status_line

            return status_line(sys.argv[2:])
        if sys.platform == "win32":
            sys.exit("Seatmeter does not run on Windows itself. Install it in WSL, which `wsl --install` sets up.")
        # The matrices are tiny, and on a busy machine NumPy's threads only wait for each other.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        from seatmeter.cli.main import run

        run()
    finally:
        gc.freeze()


if __name__ == "__main__":
    main()
