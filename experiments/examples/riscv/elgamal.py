"""Textbook ElGamal on a RISC-V processor with four exported cores. Builds the system, checks it, and prints
the cycles with and without each core. The randomness comes from the caller: here, from a seeded generator.

It needs fastinv[riscv] and a C++ compiler.
"""

import argparse
import random
import sys
import tempfile
from pathlib import Path

import gmpy2
from board import CORES, Board, Group
from tabulate import tabulate

import fastinv
from fastinv.core import ELGAMAL_DECRYPT
from fastinv.exporter.riscv import PROCESSORS
from fastinv.files.vectors import read_vectors

# Which core does each piece of arithmetic.
PIECES = dict(zip(("mod_exp", "mod_mul", "mod_div", "even_inverse"), CORES, strict=True))


def safe_group(bits, rng):
    """A safe prime, and a generator that does not divide p - 1."""
    q = rng.getrandbits(bits - 3) | 1 << bits - 2
    while not gmpy2.is_prime(2 * (q := gmpy2.next_prime(q)) + 1):
        pass
    p = int(2 * q + 1)
    return Group(p, next(g for g in range(3, p) if gmpy2.legendre(g, p) == -1))


def examples(group, rng):
    """For each operation, random operands and what gmpy2 makes of them."""
    p, g = group
    x, k, message, digest = (rng.randrange(1, p - 1) for _ in range(4))
    while gmpy2.gcd(nonce := rng.randrange(1, p - 1), p - 1) != 1:
        pass
    y, c1, r = (int(gmpy2.powmod(g, exponent, p)) for exponent in (x, k, nonce))
    c2 = int(message * gmpy2.powmod(y, k, p) % p)
    s = int(gmpy2.divm(digest - x * r, nonce, p - 1))
    return {
        "public_key": ((x,), (y,)),
        "encrypt": ((y, message, k), (c1, c2)),
        "decrypt": ((x, c1, c2), (message,)),
        "sign": ((x, digest, nonce), (r, s)),
        "verify": ((y, digest, r, s), ()),
        "mod_exp": ((g, x), (y,)),
        "mod_mul": ((c1, c2), (gmpy2.mul(c1, c2) % p,)),
        "mod_div": ((c2, c1), (gmpy2.divm(c2, c1, p),)),
        "even_inverse": ((nonce,), (gmpy2.invert(nonce, p - 1),)),
    }


def cycles(board, operation, group, operands, expected, cores=tuple(CORES)):
    """Of one call, which must give what is expected."""
    results, lap = board.call(operation, group, *operands, cores=cores)
    if results != expected:
        sys.exit(f"{operation}{operands} on the cores {list(cores)} gave {results}, not {expected}")
    return lap.cycles


def check_vectors(board, cases):
    for case in cases:
        m, operands = case.inputs["m"], [case.inputs[name] for name in ("key", "c1", "c2")]
        if m.bit_length() > board.bits:
            print(
                f"{case.place} is skipped: its modulus has {m.bit_length()} bits, and --bits is {board.bits}."
            )
        else:
            cycles(board, "decrypt", Group(m, g=0), operands, (case.outputs["message"],))
            print(f"{case.place} decrypts to its message.")


def read_decryptions(path):
    cases = read_vectors(path, ELGAMAL_DECRYPT)
    for case in cases:
        if missing := {*ELGAMAL_DECRYPT.inputs, "message"} - {*case.inputs, *case.outputs}:
            sys.exit(f"{case.place} lacks {', '.join(sorted(missing))}")
    return cases or sys.exit(f"{path} has no cases")


def report(board, group, rng):
    cases = examples(group, rng)
    choices = {"All cores": list(CORES)}
    choices |= {f"No {name}": [each for each in CORES if each != core] for core, name in CORES.items()}
    choices["No core"] = []
    rows = [
        [operation, *(cycles(board, operation, group, *case, cores) for cores in choices.values())]
        for operation, case in cases.items()
        if operation not in PIECES
    ]
    print(tabulate(rows, ["Cycles", *choices], intfmt=","), end="\n\n")

    rows = []
    for piece, core in PIECES.items():
        on_core, in_c = (cycles(board, piece, group, *cases[piece], cores) for cores in ([core], []))
        rows.append([piece, CORES[core], on_core, in_c, f"{in_c / on_core:.1f}x"])
    print(tabulate(rows, ["Cycles", "Design", "On the core", "In C", "Gain"], intfmt=","), end="\n\n")

    y, digest, r, s = cases["verify"][0]
    cycles(board, "verify", group, (y, digest ^ 1, r, s), None)
    print("Every result above equals gmpy2's, and the signature is refused for another digest.")


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--processor", choices=PROCESSORS, default="vexriscv")
    parser.add_argument("--bits", type=int, choices=(64, 128, 256, 512), default=256, help="of the prime p")
    parser.add_argument(
        "--vectors", type=Path, metavar="FILE", help="decryptions: m, key, c1, c2 and message"
    )
    parser.add_argument("--seed", type=int, default=4, help="of the prime, the keys and every k")
    options = parser.parse_args(arguments)
    rng = random.Random(options.seed)
    try:
        vectors = read_decryptions(options.vectors) if options.vectors else []
        with tempfile.TemporaryDirectory() as folder:
            board = Board(options.processor, options.bits, folder)
            print(f"Textbook ElGamal with a prime of {options.bits} bits, on {options.processor}.\n")
            report(board, safe_group(options.bits, rng), rng)
            check_vectors(board, vectors)
    except (fastinv.FastinvError, ValueError) as error:
        sys.exit(str(error))
    if not options.vectors:
        print("The public vectors are skipped: no file was given with --vectors.")


if __name__ == "__main__":
    main()
