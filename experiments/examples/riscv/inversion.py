"""A 256-bit inversion on each RISC-V processor: as instructions of `plus_minus`, and in constant-time C.

    python inversion.py

It needs fastinv[riscv] and a C++ compiler.
"""

import random
import sys
import tempfile
from pathlib import Path

import gmpy2
from tabulate import tabulate

import fastinv
from fastinv.core.numbers import NAMED_MODULI
from fastinv.exporter.riscv import PROCESSORS, System

HERE = Path(__file__).parent
BITS = 256
LIMBS = BITS // 32


def cases():
    """Different moduli and secrets, and last an x that has no inverse."""
    rng = random.Random(4)
    moduli = [NAMED_MODULI["p256"], NAMED_MODULI["secp256k1"], 2**BITS - 1, 3]
    pairs = [(m, x) for m in moduli for x in (rng.randrange(1, m), 1, m - 1)]
    return [*pairs, (2**BITS - 1, 51)]


def measure(processor, folder):
    """Checks both routines against gmpy2. Returns the core's own cycles, and each routine's laps."""
    manifest = fastinv.export("plus_minus", folder, n=BITS, bus=PROCESSORS[processor].bus, module="inverter")
    system = System(processor, [folder])
    firmware = system.compile([HERE / "inversion.c", HERE / "safegcd.c"], {"BITS": BITS})
    limbs = [value >> low & 0xFFFFFFFF for case in cases() for value in case for low in range(0, BITS, 32)]
    run = system.run(firmware, [len(cases()), *limbs])

    answers = [run.words[at : at + 1 + LIMBS] for at in range(0, len(run.words), 1 + LIMBS)]
    for (m, x), (exists, *words) in zip([case for case in cases() for _ in range(2)], answers, strict=True):
        inverse = sum(word << 32 * index for index, word in enumerate(words)) if exists else None
        if inverse != (gmpy2.invert(x, m) if gmpy2.gcd(x, m) == 1 else None):
            sys.exit(f"{processor} is wrong on 1/{x:#x} mod {m:#x}")
    return int(manifest["cycles"]), run.laps[0::2], run.laps[1::2]


def main():
    rows = []
    for processor in PROCESSORS:
        with tempfile.TemporaryDirectory() as folder:
            own, core, software = measure(processor, folder)
        for call, which in (("first", slice(1)), ("later", slice(1, None))):
            driver, in_c = (max(lap.cycles for lap in laps[which]) for laps in (core, software))
            rows.append([processor, call, own, driver, driver - own, in_c, f"{in_c / driver:.0f}x"])
    print(f"Cycles of a {BITS}-bit inversion. Both routines agree with gmpy2 on {len(cases())} cases.\n")
    print(
        tabulate(rows, ["Processor", "Call", "Core alone", "inverter_run", "Added", "C", "Gain"], intfmt=",")
    )


if __name__ == "__main__":
    main()
