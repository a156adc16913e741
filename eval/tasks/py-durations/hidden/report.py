from timesheet.report import report

assert report([("b", "30"), ("c", "9m"), ("a", "1h"), ("b", "30m")]) == ["a: 1h", "b: 1h", "c: 9m"]
assert report([]) == []
