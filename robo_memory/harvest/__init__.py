"""This package proposes memories from what a project has already written down."""
