"""Random MLIR programs, and what running them shows."""
