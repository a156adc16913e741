from unittest import TestCase

from export.jobs import run_job

assert run_job({"format": "json"}, {"id": 1}) == '{"id": 1}'
TestCase().assertRaisesRegex(ValueError, "pdf", run_job, {"format": "pdf"}, {})
