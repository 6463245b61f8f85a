"""Reads the environment, builds the adapters and starts things."""
