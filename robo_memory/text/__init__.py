"""This package has pure functions over text: secrets, escaping, decoding, words and durations."""
