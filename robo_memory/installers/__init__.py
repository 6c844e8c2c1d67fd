"""This package writes roco into other programs' settings, and takes it out again."""
