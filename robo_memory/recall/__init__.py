"""This package decides which memories answer a task, and in what order."""
