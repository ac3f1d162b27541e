"""Synthesis and place-and-route tools, and the targets they serve."""
