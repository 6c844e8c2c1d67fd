"""This package reads many languages with one table-driven lexer."""
