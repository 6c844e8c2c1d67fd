"""Completion scripts, written from the parsers. A script never starts Python."""
