import json

from export import formats


def load_jobs():
    with open("jobs.json") as file:
        return json.load(file)


def run_job(job, record):
    exporter = getattr(formats, "to_" + job["format"], None)
    if exporter is None:
        raise ValueError(f"There is no exporter for {job['format']}")
    return exporter(record)
