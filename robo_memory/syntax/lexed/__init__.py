"""The languages that one table-driven lexer reads."""
