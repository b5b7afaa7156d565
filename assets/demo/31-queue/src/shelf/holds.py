"""Readers who wait for a book, in the order in which they asked."""


class HoldQueue:
    def __init__(self):
        self.queues = {}

    def join(self, isbn, card):
        queue = self.queues.setdefault(isbn, [])
        if card not in queue:
            queue.append(card)
        return queue.index(card) + 1

    def leave(self, isbn, card):
        self.queues[isbn].remove(card)

    def first(self, isbn):
        return next(iter(self.queues.get(isbn, [])), None)
