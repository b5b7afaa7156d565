from shelf.holds import HoldQueue

ISBN = "9780000000019"


def test_joining_twice_keeps_the_position():
    holds = HoldQueue()
    assert [holds.join(ISBN, card) for card in ("A-17", "B-02", "A-17")] == [1, 2, 1]


def test_the_next_reader_moves_up():
    holds = HoldQueue()
    holds.join(ISBN, "A-17")
    holds.join(ISBN, "B-02")
    holds.leave(ISBN, "A-17")
    assert holds.first(ISBN) == "B-02"
