"""One seeded input through the hardware of a point."""

import random

from fastinv.core import Design, Values
from fastinv.core.design import NOMINAL_COUNT
from fastinv.core.sampling import uniform_inputs


def simulated_input(design: Design) -> Values:
    return uniform_inputs(design, random.Random(design.n), NOMINAL_COUNT)
