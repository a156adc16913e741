def place_order(stock, lines):
    """Each line is (item, quantity). Returns whether the order was placed."""
    for item, quantity in lines:
        stock.take(item, quantity)
    return True
