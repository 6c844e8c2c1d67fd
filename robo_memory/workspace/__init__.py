"""Every operation shares these: open stores, the transaction, lookup, policy and retries."""
