from notes.api import search

notes = ["Crème brûlée!", "brulee, no creme", "creme fraiche"]
assert search(notes, "BRÛLÉE creme") == notes[:2]
assert search(notes, "creme soda") == []
assert search(notes, "?!") == []
