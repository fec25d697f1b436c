"""The `seatmeter` command."""

import gc


def main() -> None:
    # Most of a short command is imports and exit, and looking for cycles in either is wasted time.
    gc.set_threshold(50_000)
    try:
        from seatmeter.cli import run

        run()
    finally:
        gc.freeze()


if __name__ == "__main__":
    main()
