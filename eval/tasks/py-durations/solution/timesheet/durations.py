import re


def parse_duration(text):
    """Returns minutes."""
    if text.isdecimal():
        return int(text)
    match = re.fullmatch(r"(?:(\d+)h)?(?:(\d+)m)?", text)
    if not text or not match:
        raise ValueError(f"Not a duration: {text!r}")
    return int(match[1] or 0) * 60 + int(match[2] or 0)


def format_duration(minutes):
    return "".join(f"{amount}{unit}" for amount, unit in zip(divmod(minutes, 60), "hm") if amount) or "0m"
