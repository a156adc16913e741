from unittest import TestCase

from export.jobs import run_job

TestCase().assertRaisesRegex(ValueError, "docx", run_job, {"format": "docx"}, {"id": 1})
assert run_job({"format": "json"}, {}) == "{}"
