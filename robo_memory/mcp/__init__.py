"""This Model Context Protocol server parses, calls the SDK and renders."""
