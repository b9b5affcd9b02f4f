"""Recognising dates and times, and counting them in days."""

import math
import re
from collections.abc import Sequence
from datetime import date

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = (
    r"(?P<name>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_TIME = re.compile(
    r"(?:^|[ T,:]+)(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)? ?(?:Z|UTC|GMT|[-+]\d\d:?\d\d)?$",
    re.IGNORECASE,
)
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? ", re.IGNORECASE)
_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
        r"(?P<year>(?:19|20)\d\d)[-/](?P<month>\d\d)",
        rf"(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark){_YEAR}",
        rf"{_DAY}[-/. ]*{_MONTH}[-/, ]*{_YEAR}",
        rf"{_MONTH}[-/ ]{_DAY}[-/, ]+{_YEAR}",
        rf"{_MONTH}[- ]{_YEAR}",
    )
]
_EPOCH = date(1970, 1, 1)


def parse_date(text: str, day_first: bool) -> float:
    """Days since 1970, as R counts them, or NaN. A time alone is a share of a day."""
    share = 0.0
    if time := _TIME.search(text):
        hour = int(time[1]) % 12 + 12 * (time[4].lower() == "pm") if time[4] else int(time[1])
        share = (hour * 3600 + int(time[2]) * 60 + float(time[3] or 0)) / 86400
        text = text[: time.start()]
        if not text:
            return share
    text = _WEEKDAY.sub("", text)
    found = next((match for form in _FORMS if (match := form.fullmatch(text))), None)
    if found is None:
        return math.nan
    parts = found.groupdict()
    day = parts.get("day") or parts.get("first" if day_first else "second") or 1
    month = parts.get("month") or parts.get("second" if day_first else "first")
    year = int(parts["year"])
    if len(parts["year"]) == 2:
        year += 1900 if year > 68 else 2000
    try:
        named = date(year, int(month or _MONTHS.index(parts["name"][:3].lower()) + 1), int(day))
    except ValueError:
        return math.nan
    return (named - _EPOCH).days + share


def date_order(texts: Sequence[str]) -> bool | None:
    """Whether the day comes first, which is assumed if either could; None unless nearly all are dates."""
    read = {first: sum(not math.isnan(parse_date(text, first)) for text in texts) for first in (True, False)}
    best = max(read, key=read.__getitem__)
    return best if texts and read[best] >= 0.8 * len(texts) else None


def date_label(days: float) -> str:
    """The inverse of `parse_date`, to the day, or to the minute for a time alone."""
    if 0 <= days <= 1:
        return "{:02}:{:02}".format(*divmod(round(days * 1440), 60))
    return date.fromordinal(
        min(max(_EPOCH.toordinal() + math.floor(days), 1), date.max.toordinal())
    ).isoformat()
