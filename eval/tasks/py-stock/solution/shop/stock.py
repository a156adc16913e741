class OutOfStock(Exception):
    pass


class Stock:
    def __init__(self, counts):
        self.counts = dict(counts)

    def take(self, item, quantity):
        if item not in self.counts or self.counts[item] < quantity:
            raise OutOfStock(item)
        self.counts[item] -= quantity
