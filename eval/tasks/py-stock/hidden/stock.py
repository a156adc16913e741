from unittest import TestCase

from shop.stock import OutOfStock, Stock

stock = Stock({"pen": 2})
TestCase().assertRaises(OutOfStock, stock.take, "pen", 3)
TestCase().assertRaises(OutOfStock, stock.take, "hat", 1)
stock.take("pen", 2)
assert stock.counts == {"pen": 0}
