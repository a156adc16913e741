from unittest import TestCase

from shop.stock import OutOfStock, Stock

TestCase().assertRaises(OutOfStock, Stock({"pen": 1}).take, "pen", 2)
