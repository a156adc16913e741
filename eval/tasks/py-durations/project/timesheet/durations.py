def parse_duration(text):
    """Returns minutes."""
    return int(text)


def format_duration(minutes):
    return str(minutes)
