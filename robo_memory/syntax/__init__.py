"""From the bytes of a file to fingerprints of its code."""
