"""Limits on what a user can ask for. Each is checked before the work, or the memory, that it bounds."""

MAX_WIDTH = 32_768  # bits of n; Amaranth caps a value at twice this
MAX_NUMBER_BITS = 4 * MAX_WIDTH  # of any number in a file or on the command line, 2^k included
MAX_GRID_ROWS = 100_000  # points x targets x seeds x tool options of one experiment
MAX_EXPERIMENT_BYTES = 1 << 20
MAX_VECTORS_BYTES = 64 << 20
MAX_RTL_BYTES = 256 << 20  # of each source, include and memory file
MAX_LIBERTY_BYTES = 256 << 20  # unpacked
MAX_EXHAUSTIVE_CASES = 1 << 22
MAX_SIMULATED_COUNT = 10_000_000  # of t in `run`; the hardware takes all of COUNT_BITS
COUNT_BITS = 32  # of `i.payload.count`
