"""The jobs that a user knows by name: check, ask and extract."""
