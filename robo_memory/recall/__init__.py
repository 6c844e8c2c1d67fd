"""Which memories answer a task, and in what order."""
