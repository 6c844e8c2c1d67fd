"""These types and rules touch no file, process or database."""
