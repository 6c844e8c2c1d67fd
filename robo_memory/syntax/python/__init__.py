"""Python, read the same way by every interpreter."""
