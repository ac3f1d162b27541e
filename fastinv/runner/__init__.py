"""Sweeps: experiment files, planning, execution and the result store."""
