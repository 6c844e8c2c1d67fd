"""Services that the user has configured. Nothing here is imported unless one is."""
