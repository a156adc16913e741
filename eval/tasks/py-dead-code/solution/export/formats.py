import json


def to_json(record):
    return json.dumps(record)


def to_xml(record):
    return "".join(f"<{key}>{value}</{key}>" for key, value in record.items())
