"""GitHub as a Host."""
