"""A Model Context Protocol server. It parses, calls the SDK and renders."""
