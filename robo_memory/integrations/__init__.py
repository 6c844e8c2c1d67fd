"""Ways in which other programs call roco."""
