from timesheet.durations import format_duration, parse_duration


def report(entries):
    """Each entry is (project, duration). Returns the report's lines."""
    return [f"{project}: {format_duration(parse_duration(text))}" for project, text in entries]
