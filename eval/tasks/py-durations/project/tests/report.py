from timesheet.report import report

lines = report([("web", "20m"), ("api", "1h"), ("web", "50m")])
assert lines == ["web: 1h10m", "api: 1h"], lines
