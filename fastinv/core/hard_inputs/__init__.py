"""Inputs that reach what random ones almost never do: worst-case step counts and rare carries."""
