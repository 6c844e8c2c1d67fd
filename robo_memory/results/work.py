"""Sessions and tasks return these."""
