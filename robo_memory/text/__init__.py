"""Pure functions over text: secrets, escaping, decoding, words and durations."""
