from collections import Counter

from timesheet.durations import format_duration, parse_duration


def report(entries):
    """Each entry is (project, duration). Returns the report's lines."""
    totals = Counter()
    for project, text in entries:
        totals[project] += parse_duration(text)
    ranked = sorted(totals, key=lambda project: (-totals[project], project))
    return [f"{project}: {format_duration(totals[project])}" for project in ranked]
