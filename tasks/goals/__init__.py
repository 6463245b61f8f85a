"""The jobs that find and measure goals with a model, a sandbox or a repository's history."""

from tasks.goals import extract, measure  # noqa: F401  (they declare their jobs)
