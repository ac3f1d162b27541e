"""The stages that a point goes through, in order."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Stage:
    """Its function is the method `name` of each target that has it; `verify` alone needs no target.

    It takes the netlist of the stage before, and the tool options `<name>.*` and those of earlier stages.
    """

    name: str
    work: str  # in words
    hands_on: str = ""  # the suffix of its netlist
    seeded: bool = False


STAGES = {
    each.name: each
    for each in (
        Stage("verify", "elaboration, simulation and proof", hands_on=".il"),
        Stage("synth", "synthesis", hands_on=".json"),
        Stage("route", "place and route", seeded=True),
    )
}


def rank(stage: str | None) -> int:
    """-1 for a row that no stage has run on."""
    return list(STAGES).index(stage) if stage in STAGES else -1
