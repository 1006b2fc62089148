"""The jobs as tools for an assistant."""
