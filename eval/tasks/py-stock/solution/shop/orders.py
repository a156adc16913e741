from shop.stock import OutOfStock


def place_order(stock, lines):
    """Each line is (item, quantity). Returns whether the order was placed."""
    before = dict(stock.counts)
    try:
        for item, quantity in lines:
            stock.take(item, quantity)
    except OutOfStock:
        stock.counts = before
        return False
    return True
