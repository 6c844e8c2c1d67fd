"""This package reads files of keys and of prose: JSON, TOML, YAML and Markdown."""
