"""Finding and reading decision records, in whatever layout a team writes them."""
