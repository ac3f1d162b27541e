"""All that a release offered still works. Each JSON file was taken from the commit that it is named after,
and never changes. `tests/runner/stores` has the stores that they wrote."""

import inspect
import json
from importlib import import_module
from pathlib import Path

import pytest
import typer

import fastinv
from fastinv.cli import app
from fastinv.exporter import buses


@pytest.fixture(params=sorted(Path(__file__).parent.glob("*.json")), ids=lambda file: file.stem)
def release(request):
    return json.loads(request.param.read_text())


def test_commands_and_flags(release):
    for words, flags in release["commands"].items():
        command = typer.main.get_command(app)
        for word in words.split():
            command = command.commands[word]
        assert set(flags) <= {
            flag for each in command.params for flag in (*each.opts, *each.secondary_opts)
        }, words


def test_names_arguments_and_members(release):
    for path, promised in release["names"].items():
        home, _, name = path.partition(":")
        module = import_module(home)
        assert name in module.__all__, path
        value = getattr(module, name)
        if "positional" in promised:
            signature = inspect.signature(value)
            assert list(signature.parameters)[: len(promised["positional"])] == promised["positional"], path
            by_place = [None for each in promised["positional"] if each not in promised["keywords"]]
            signature.bind(*by_place, **dict.fromkeys(promised["keywords"]))
        for member in promised.get("members", ()):
            declared = any(member in inspect.get_annotations(base) for base in value.__mro__)
            assert declared or hasattr(value, member), (path, member)


def test_the_limits_of_recommend(release):
    limits = [name for name in release["names"]["fastinv:recommend"]["keywords"] if name.startswith("max_")]
    assert fastinv.recommend(n=256, **dict.fromkeys(limits, 1e9))["fits"].all() and len(limits) == 6


def test_designs_their_parameters_and_their_words(release):
    for name, promised in release["designs"].items():
        (now,), point = fastinv.designs(name), fastinv.design(name, n=64)
        assert now["job"] == promised["job"]
        assert [point.word_bits, point.input_words, point.output_words] == promised["words"]
        for key, then in promised["params"].items():
            limits = now["params"][key]
            assert limits["default"] == then["default"], (name, key)
            assert set(then.get("choices", ())) <= set(limits.get("choices", ())), (name, key)
            assert limits.get("min", 0) <= then.get("min", 0) and limits.get("max", 0) >= then.get("max", 0)


def test_experiment_keys_targets_and_columns(release):
    shared = {"name": "e", "description": "", "timeout": 9, "stage": "route", "seeds": [2]}
    grid = {"targets": release["targets"], "grid": [{"design": "crowe", "n": 8}]}
    planned = fastinv.sweep(shared | release["options"] | grid, dry_run=True)
    assert len(planned) == len(release["targets"]) and list(planned["options"]) == [{}] * len(planned)
    assert [name for name in planned if name in release["columns"]] == release["columns"]


def test_exported_ports_registers_and_manifest(release, tmp_path):
    for place, promised in release["ports"].items():
        name, n, bus = place.split()
        ports = buses.ports(fastinv.design(name, n=n), bus)
        assert [f"{port.direction} {port.bits} {port.name}" for port in ports] == promised
    assert release["registers"].items() <= {each.name: each.offset for each in buses.REGISTERS}.items()
    assert set(release["manifest"]) <= set(fastinv.export("crowe", tmp_path, n=4))
