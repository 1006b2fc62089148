"""Schemas, the agents that read their fields, the rules that judge them, and consensus."""
