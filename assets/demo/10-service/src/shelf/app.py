"""The routes. A handler takes a request and gives a status and a body."""

from dataclasses import dataclass
from datetime import date

from shelf.loans import Ledger, Refused


@dataclass
class Request:
    method: str
    path: str
    card: str
    today: date
    isbn: str = ""


class App:
    def __init__(self):
        self.ledger = Ledger()
        self.routes = {
            ("GET", "/loans"): self.list_loans,
            ("POST", "/loans"): self.lend,
        }

    def handle(self, request):
        handler = self.routes.get((request.method, request.path))
        if handler is None:
            return 404, {"error": "no such route"}
        try:
            return handler(request)
        except Refused as refusal:
            return 409, {"error": str(refusal)}

    def list_loans(self, request):
        loans = self.ledger.of_reader(request.card)
        return 200, [self.describe(loan, request.today) for loan in loans]

    def lend(self, request):
        loan = self.ledger.lend(request.isbn, request.card, request.today)
        return 201, self.describe(loan, request.today)

    def describe(self, loan, today):
        return {"isbn": loan.isbn, "due": loan.due.isoformat()}
