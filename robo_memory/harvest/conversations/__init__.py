"""Finds and reads the conversations that coding agents have had in this repository."""
