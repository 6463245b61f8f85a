"""The jobs that fix goals in worktrees."""
