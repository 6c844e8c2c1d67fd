"""All that roco asks of git. No other package starts it."""
