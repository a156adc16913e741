from shop.orders import place_order
from shop.stock import Stock

stock = Stock({"pen": 3, "ink": 1})
assert place_order(stock, [("pen", 2), ("ink", 1), ("pen", 2)]) is False
assert place_order(stock, [("pen", 1), ("hat", 1)]) is False
assert place_order(stock, [("pen", 2), ("pen", 1)]) is True
assert stock.counts == {"pen": 0, "ink": 1}
