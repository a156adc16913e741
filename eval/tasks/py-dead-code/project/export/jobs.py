import json

from export import formats


def load_jobs():
    with open("jobs.json") as file:
        return json.load(file)


def run_job(job, record):
    return getattr(formats, "to_" + job["format"])(record)
