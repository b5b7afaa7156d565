"""Every open loan, for a spreadsheet."""

import csv


def write_loans(ledger, out):
    rows = csv.writer(out)
    rows.writerow(["isbn", "card", "due"])
    rows.writerows([loan.isbn, loan.card, loan.due] for loan in ledger.loans.values())
