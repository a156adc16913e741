from unittest import TestCase

from timesheet.durations import format_duration, parse_duration

assert [parse_duration(text) for text in ["25", "2h", "45m", "10h5m"]] == [25, 120, 45, 605]
assert [format_duration(minutes) for minutes in [0, 59, 120, 605]] == ["0m", "59m", "2h", "10h5m"]
for text in ["", "h", "30m1h", "1h30x", "soon"]:
    TestCase().assertRaises(ValueError, parse_duration, text)
