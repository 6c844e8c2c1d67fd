"""Completion scripts are written from the parsers. A script never starts Python."""
