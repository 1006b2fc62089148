"""Which facts some words mean."""
