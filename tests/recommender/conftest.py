"""Invented rows for `recommend`."""

import shlex

import pytest

import fastinv
from fastinv.analysis import frame


@pytest.fixture(scope="module")
def row(row):
    """Rows of cores in a user's files, whose invented parameters no design has to accept."""

    def of_a_user(design="systolic", *arguments, **columns):
        defaults = {"reference": f"{design}.py:Core", "origin": "user", "zeroized": True}
        return row(design, *arguments, **defaults | columns)

    return of_a_user


@pytest.fixture(scope="module")
def ours(row):
    """Rows of the real design `ring`."""

    def of_ring(area, zeroize, **columns):
        params = fastinv.design("ring", n=256, zeroize=zeroize).params
        real = {"reference": "ring", "origin": "fastinv", "params": params, "zeroized": zeroize}
        return row("ring", area, **real | columns)

    return of_ring


@pytest.fixture
def exported():
    def design_of(command):
        _, _, name, *words = shlex.split(command)
        return fastinv.design(name, **dict(word.split("=") for word in words if "=" in word))

    return design_of


@pytest.fixture
def artix(row):
    """1000 cycles, estimated at 500 MHz on xc7 and routed at 100 MHz on the ECP5."""
    estimate = {"target": "xc7", "timing_source": "estimated", "stage": "synth", "seed": None}
    shared = {"netlist_hash": "h", "interval": 2000}
    return frame([row(**shared), row(fmax_mhz=500.0, **estimate, **shared)])
