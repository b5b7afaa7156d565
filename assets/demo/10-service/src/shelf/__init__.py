"""Book loans for a small library."""
