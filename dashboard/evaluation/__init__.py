"""What `romulus evaluate` measures on the installation’s own validations, and how it reports it."""
