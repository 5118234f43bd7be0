"""How long a proof will take, said before it starts and with each report of progress."""

import time
from collections.abc import Callable

from incmap_tui.model.progress import Progress


def rough_time(seconds: float) -> str:
    if seconds < 10:
        return f"{max(1, round(seconds))} s"
    if seconds < 55:
        return f"{5 * round(seconds / 5)} s"
    if seconds < 2 * 3600:
        return f"{round(seconds / 60)} min"
    return f"{seconds / 3600:.1f} h"


class Forecast:
    """It passes reports of progress on, and adds the time that is left."""

    def __init__(self, progress: Progress, announce: Callable[[str], None]) -> None:
        self._progress, self._announce = progress, announce
        self._created = time.monotonic()
        self._expected = self._started = 0.0
        self.heading, self.share_done = "", 0.0

    def start(self, seconds: float, jobs: int) -> None:
        self._expected, self._started, self.share_done = seconds, time.monotonic(), 0.0
        at_once = f"{jobs:,} compilers at once" if jobs > 1 else "one compiler at a time"
        in_all = rough_time(self._started - self._created + seconds)
        self._announce(f"This will take about {in_all} in all, with {at_once} (--jobs).")

    def __call__(self, step: str, done: int, total: int) -> None:
        parts = [self.heading] if self.heading else []
        if self._expected:
            # The further it has come, the more its own pace counts, and the less the estimate.
            share_left, elapsed = 1 - self.share_done, time.monotonic() - self._started
            left = share_left * (share_left * self._expected + elapsed)
            parts.append(f"about {rough_time(left)} left")
        words = ", ".join(parts)
        self._progress(f"{words[0].upper()}{words[1:]}: {step}" if parts else step, done, total)
