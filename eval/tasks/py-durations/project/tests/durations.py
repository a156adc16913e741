from timesheet.durations import format_duration, parse_duration

assert parse_duration("1h30m") == 90
assert format_duration(90) == "1h30m"
