"""Simulation, verification and the constant-time proof."""
