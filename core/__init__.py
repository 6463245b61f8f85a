"""The rules: values in, a Plan out. No network, process or clock."""
