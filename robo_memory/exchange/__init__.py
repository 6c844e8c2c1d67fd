"""This package reads and writes shared files and exports, and reads other tools' data."""
