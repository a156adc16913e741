class Stock:
    def __init__(self, counts):
        self.counts = dict(counts)

    def take(self, item, quantity):
        self.counts[item] -= quantity
