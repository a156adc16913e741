import json


def to_json(record):
    return json.dumps(record)


def to_ini(record):
    return "\n".join(f"{key}={value}" for key, value in record.items())


def to_xml(record):
    return "".join(f"<{key}>{value}</{key}>" for key, value in record.items())
