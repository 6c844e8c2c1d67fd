"""This package is all that roco asks of git. No other package starts it."""
