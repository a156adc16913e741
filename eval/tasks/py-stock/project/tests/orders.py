from shop.orders import place_order
from shop.stock import Stock

stock = Stock({"pen": 1, "ink": 1})
assert place_order(stock, [("pen", 1), ("ink", 2)]) is False
assert stock.counts == {"pen": 1, "ink": 1}, stock.counts
