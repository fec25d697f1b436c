"""How many rounds a random trial gets. For a long search, run `TEST_ROUNDS=10 scripts/test`."""

import os


def rounds(usual):
    return usual * int(os.environ.get("TEST_ROUNDS", 1))
