"""Whether anchored code is still a version that someone verified."""
