"""The built-in designs. Each family registers through the `fastinv.designs` entry point."""
