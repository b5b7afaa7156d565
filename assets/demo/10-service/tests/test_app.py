from datetime import date

from shelf.app import App, Request

ISBN = "9780000000019"


def borrow(app, today, isbn=ISBN, card="A-17"):
    return app.handle(Request("POST", "/loans", card, today, isbn))


def test_a_book_is_due_in_three_weeks():
    status, loan = borrow(App(), date(2026, 1, 5))
    assert (status, loan["due"]) == (201, "2026-01-26")


def test_a_book_is_lent_to_one_reader_at_a_time():
    app = App()
    borrow(app, date(2026, 1, 5))
    assert borrow(app, date(2026, 1, 6), card="B-02")[0] == 409
