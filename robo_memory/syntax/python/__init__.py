"""This package reads Python the same way under every interpreter."""
