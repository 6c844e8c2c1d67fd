"""This package draws the map of memories: as a page, JSON, DOT or Mermaid."""
