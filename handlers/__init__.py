"""Turns a webhook payload into the jobs that it calls for. No I/O."""
