"""The years of a log whose lines have none, as in syslog's `Mar  3 09:00:00`.

Each line gets the latest year that does not put it after one last day. So no line depends on its neighbours,
and a stale one moves no other.
"""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from functools import partial

from clicksift.formats.base import Surroundings

YEARLESS = r"[A-Z][a-z]{2} +\d\d? \d\d:\d\d:\d\d(?:\.\d+)?"
LEEWAY = timedelta(days=2)
"""How far a line may seem to be ahead of its file's date, by zones and clocks."""
LONGEST_PAUSE = timedelta(days=31)
"""Days that are nearer than this belong to one stretch of the log."""
DAY, YEAR = timedelta(days=1), timedelta(days=365)
FIRST_LINES, SAMPLES_IN_A_CHUNK = 500, 8

Day = tuple[int, int]
"""A month and a day."""


@dataclass(frozen=True)
class Calendar:
    first_year: int
    """Of the log's start. 0 where the lines have their own."""
    fixed_last_day: date | None
    """None for a log that ends now, however long it is followed."""

    def last_day(self) -> date:
        return self.fixed_last_day or (datetime.now(UTC) + LEEWAY).date()

    @classmethod
    def of(cls, head: list[str], surroundings: Surroundings, year: int) -> "Calendar":
        """`year` is the one in which the log starts, if that is known."""
        if not (days := days_of(head[:FIRST_LINES])):
            return cls(0, None)
        for number, chunk in enumerate(surroundings.chunks()):
            lines = chunk if number else chunk[FIRST_LINES:]
            sample = lines[:: 1 + len(lines) // SAMPLES_IN_A_CHUNK] + lines[-1:]
            days += days_of([line[:40].decode(errors="replace") for line in sample])
        latest = ((surroundings.modified_at or datetime.now(UTC)) + LEEWAY).date()

        def placed(start: Day) -> date:
            return date(year or latest.year - (start > (latest.month, latest.day)), *start)

        def fits(start: Day, offsets: list[timedelta]) -> bool:
            """A few lines beyond the file's date are stale ones. More show that the file was copied or touched."""
            return sum(placed(start) + offset > latest for offset in offsets) <= len(offsets) / 4

        whole, main = bodies(days)
        start, offsets = main if fits(*main) and not fits(*whole) else whole
        first = placed(start)
        if not year and fits(start, offsets):
            return cls(first.year, surroundings.modified_at and latest)
        first = first if year else first.replace(year=first.year - 1)
        last_day = min(max(date(first.year, 12, 31), first + max(offsets) + 3 * LONGEST_PAUSE), first + YEAR - DAY)
        return cls(first.year, min(last_day, latest) if not year or fits(start, offsets) else last_day)


def days_of(lines: list[str]) -> list[Day]:
    days = []
    for stamp in filter(None, map(re.compile(YEARLESS).match, lines)):
        with suppress(ValueError):
            day = datetime.strptime("2000 {} {}".format(*stamp[0].split()), "%Y %b %d")
            days.append((day.month, min(day.day, 28) if day.month == 2 else day.day))
    return days


def bodies(days: list[Day]) -> list[tuple[Day, list[timedelta]]]:
    """The log without its stray lines, and its largest stretch. Each is a first day, and its lines' offsets."""

    def distance(earlier: Day, later: Day) -> timedelta:
        return (date(2001, *later) - date(2001, *earlier)) % YEAR

    in_order = sorted(set(days))
    pauses = zip(in_order, [in_order[-1], *in_order], strict=False)
    # A log that goes round the year starts with its first line.
    starts = [day for day, before in pauses if distance(before, day) > LONGEST_PAUSE] or days[:1]
    start_of = {day: min(starts, key=partial(distance, later=day)) for day in in_order}
    sizes = Counter(start_of[day] for day in days)
    largest = [sizes.most_common(1)[0][0]]
    large = [start for start, n_lines in sizes.items() if n_lines >= max(2, len(days) / 10)] or largest
    return [(some[0], [distance(some[0], x) for x in days if start_of[x] in some]) for some in (large, largest)]


def dated(stamp: str, last_day: str) -> str:
    """SQL for a stamp's local time. 29 February may be up to four years back."""
    times = [
        f"try_strptime(concat(year({last_day}) - {n}, ' ', {stamp}), ['%Y %b %d %H:%M:%S', '%Y %b %d %H:%M:%S.%f'])"
        for n in range(5)
    ]
    return f"coalesce(list_filter([{times[0]}], lambda ts: ts::date <= {last_day})[1], {', '.join(times[1:])})"
