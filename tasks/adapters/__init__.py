"""The world outside: git, GitHub, a checkout, the queue, models and the sandbox."""
