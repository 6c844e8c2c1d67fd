"""This package decides whether anchored code is still a version that someone verified."""
