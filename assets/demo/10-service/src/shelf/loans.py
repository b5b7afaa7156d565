"""Who has which book, and until when."""

from dataclasses import dataclass
from datetime import date, timedelta

LOAN_PERIOD = timedelta(days=21)


class Refused(Exception):
    """The library's rules do not allow it."""


@dataclass
class Loan:
    isbn: str
    card: str
    due: date


class Ledger:
    def __init__(self):
        self.loans = {}

    def lend(self, isbn, card, today):
        if isbn in self.loans:
            raise Refused("already on loan")
        self.loans[isbn] = Loan(isbn, card, today + LOAN_PERIOD)
        return self.loans[isbn]

    def take_back(self, isbn):
        return self.loans.pop(isbn)

    def of_reader(self, card):
        return [loan for loan in self.loans.values() if loan.card == card]
