"""What a late book costs."""

DAILY_CENTS = 25
CAP_CENTS = 800
DEBT_LIMIT_CENTS = 1000


def fine_cents(loan, today):
    days_late = max((today - loan.due).days, 0)
    return min(days_late * DAILY_CENTS, CAP_CENTS)
