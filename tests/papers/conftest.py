"""The tables on the models' cycles: what simulation gives, since it must equal them."""

from functools import cache

import pytest

from fastinv.papers.evidence import Evidence, Ours
from fastinv.papers.simulating import simulated_input


@cache
def _cycles(point):
    design = point.design
    return (design.model(simulated_input(design)) if design.variable_time else design.timing()).compute_cycles


class Modelled(Evidence):
    def __init__(self, stage="verify", *, factor=1, **options):
        super().__init__(stage, **options)
        self.factor = factor

    def cycles(self, point):
        return Ours(round(_cycles(point) * self.factor), ("model",))


@pytest.fixture
def modelled():
    return Modelled
