"""Calls `run` again and again. Each is a process of its own, so nothing is held or goes stale between."""

import logging
import signal
import subprocess
import sys
import threading
import time
from datetime import UTC, datetime, timedelta

from apscheduler.schedulers.background import BackgroundScheduler
from apscheduler.triggers.interval import IntervalTrigger

# A run that hangs would hold up all later ones. What it had loaded stays loaded.
_LONGEST_RUN_SECONDS = 6 * 3600
_GRACE_SECONDS = 30


class RoundTimes(IntervalTrigger):  # type: ignore[misc]
    """Fires at multiples of the interval, so that a mail for 08:00 goes at 08:00.

    APScheduler's own trigger counts on from the first run, whenever that was.
    """

    def __init__(self, minutes: float) -> None:
        super().__init__(minutes=minutes, start_date=datetime(2000, 1, 1, tzinfo=UTC), timezone=UTC)

    def get_next_fire_time(self, previous_fire_time: datetime | None, now: datetime) -> datetime:
        after = (previous_fire_time or now) + timedelta(milliseconds=1)
        following: datetime = super().get_next_fire_time(None, after)
        return following


def keep_running(arguments: list[str], minutes: float) -> None:
    """Runs `seatmeter ARGUMENTS` now and at every multiple of `minutes`, until SIGTERM or Ctrl-C."""
    stopping = threading.Event()
    # It warns of each turn that a long run makes it skip, which is as intended.
    logging.getLogger("apscheduler").setLevel(logging.ERROR)
    scheduler = BackgroundScheduler(timezone=UTC)
    scheduler.add_job(
        _run_once,
        RoundTimes(minutes),
        [arguments, stopping],
        next_run_time=datetime.now(UTC),
        # By default a turn that is a second late, as after any sleep, is dropped.
        misfire_grace_time=None,
        coalesce=True,
    )
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stopping.set())
    _log(f"running now and every {minutes:g} min")
    scheduler.start()
    # A signal that lands on another thread does not wake this one.
    while not stopping.is_set():
        time.sleep(0.2)
    scheduler.shutdown()
    _log("stopped")


def _run_once(arguments: list[str], stopping: threading.Event) -> None:
    _log("run started")
    deadline = time.monotonic() + _LONGEST_RUN_SECONDS
    # -P keeps a folder named `seatmeter` in the working folder from hiding the package. In a session of
    # its own, the run is not interrupted by Ctrl-C and then once more while it tidies up.
    command = [sys.executable, "-P", "-u", "-m", "seatmeter", *arguments]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True) as child:
        while child.poll() is None and not stopping.wait(0.1) and time.monotonic() < deadline:
            pass
        child.terminate()
        try:
            child.wait(_GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            child.kill()
    _log(f"run ended with status {child.returncode}")


def _log(text: str) -> None:
    print(f"{datetime.now().astimezone().isoformat(timespec='seconds')} {text}", flush=True)
