"""This package turns the bytes of a file into fingerprints of its code.

Patterns here repeat a group as `(?>(?:…)*)`, never as `(?:…)*+`, which early releases of Python
3.11 (Debian 12 has one) match wrongly.
"""
