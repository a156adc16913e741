from export import formats
from export.jobs import load_jobs, run_job

assert not hasattr(formats, "to_ini")
assert [run_job(job, {"id": 1}) for job in load_jobs().values()] == ['{"id": 1}', "<id>1</id>"]
