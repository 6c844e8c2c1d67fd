"""This package finds and reads the conversations that coding agents had in this repository."""
