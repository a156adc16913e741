from notes.api import search

assert search(["red tea", "tea, green", "green hat"], "Green tea") == ["tea, green"]
