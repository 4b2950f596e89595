"""Random C programs, and what running them shows."""
