"""ACIS and its peers, run in turn on the same input. `script/bench` starts this."""
