"""Detectors, and the gate that keeps their counts from rising."""
