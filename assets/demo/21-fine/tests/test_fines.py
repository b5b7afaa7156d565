from datetime import date

from shelf.fines import fine_cents
from shelf.loans import Loan

LOAN = Loan("9780000000019", "A-17", due=date(2026, 1, 26))


def test_a_fine_grows_by_the_day():
    assert fine_cents(LOAN, date(2026, 1, 26)) == 0
    assert fine_cents(LOAN, date(2026, 1, 30)) == 100


def test_a_fine_stops_at_the_cap():
    assert fine_cents(LOAN, date(2027, 1, 26)) == 800
