"""A stand-in for GitHub: REST, GraphQL, git and webhooks on loopback, with state in memory."""
