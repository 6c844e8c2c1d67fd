"""Draws the memories that the SDK has gathered: as a page, JSON, DOT or Mermaid."""
