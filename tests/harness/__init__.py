"""What the tests stand on, besides the playground."""
