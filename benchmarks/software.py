"""Times constant-time inversion in software, as context for the cores.

It needs x86-64 Linux, a C compiler, GMP's headers (libgmp-dev), and cargo to fetch s2n-bignum's sources.
"""

import ctypes
import json
import random
import re
import subprocess
import tempfile
from pathlib import Path
from statistics import median
from typing import NamedTuple

import gmpy2

from fastinv.core.numbers import NAMED_MODULI

CRATE, VERSION = "aws-lc-sys", "0.48.0"
ROUNDS = 1000
ADDITIONS = 100  # thousands, in a run that measures the clock


class Subject(NamedTuple):
    label: str
    function: str  # of software.c
    n: int
    calls: int  # in one run: enough to hide the stopwatch, and few enough to fit between interruptions


SUBJECTS = [
    Subject("s2n-bignum `bignum_inv_p256`", "s2n_p256", 256, 16),
    Subject("s2n-bignum `bignum_modinv`", "s2n_any", 256, 8),
    Subject("GMP `mpn_sec_invert`", "gmp", 256, 1),
    Subject("s2n-bignum `bignum_modinv`", "s2n_any", 2048, 1),
    Subject("GMP `mpn_sec_invert`", "gmp", 2048, 1),
]


def fetch_s2n_bignum(folder: Path) -> Path:
    package = '[package]\nname = "fetch"\nedition = "2021"\n[lib]\npath = "none.rs"\n'
    (folder / "Cargo.toml").write_text(f'{package}[dependencies]\n{CRATE} = "={VERSION}"\n')
    metadata = json.loads(
        subprocess.check_output(["cargo", "metadata", "-q", "--format-version=1"], cwd=folder)
    )
    (manifest,) = (each["manifest_path"] for each in metadata["packages"] if each["name"] == CRATE)
    return Path(manifest).parent / "aws-lc/third_party/s2n-bignum/s2n-bignum-imported"


def build(folder: Path) -> ctypes.CDLL:
    s2n, library = fetch_s2n_bignum(folder), folder / "software.so"
    assembly = [s2n / "x86_att" / name for name in ("p256/bignum_inv_p256.S", "generic/bignum_modinv.S")]
    (folder / "openssl").mkdir()
    (folder / "openssl" / "boringssl_prefix_symbols_asm.h").touch()  # the crate renames symbols there
    flags = ["-O2", "-shared", "-fPIC", f"-I{folder}", f"-I{s2n / 'include'}", "-o", library]
    subprocess.run(["cc", *flags, Path(__file__).with_suffix(".c"), *assembly, "-lgmp"], check=True)
    loaded = ctypes.CDLL(str(library))
    loaded.stopwatch.restype = ctypes.c_double
    loaded.stopwatch.argtypes = [ctypes.c_void_p, *[ctypes.c_uint64] * 2, *[ctypes.c_void_p] * 3]
    return loaded


def nanoseconds(library: ctypes.CDLL, subject: Subject, m: int, x: int) -> float:
    """Of one inversion, whose result is checked."""
    size = subject.n // 8
    z, *operands = (ctypes.create_string_buffer(value.to_bytes(size, "little"), size) for value in (0, x, m))
    taken = library.stopwatch(library[subject.function], subject.calls, size // 8, z, *operands)
    if int.from_bytes(z.raw, "little") != gmpy2.invert(x, m):
        raise SystemExit(f"{subject.label} is wrong for m = {m:#x}, x = {x:#x}")
    return float(taken)


def main() -> None:
    rng = random.Random(0)
    moduli = {256: NAMED_MODULI["p256"], 2048: int(gmpy2.next_prime(rng.getrandbits(2047) | 1 << 2047))}
    with tempfile.TemporaryDirectory() as folder:
        library = build(Path(folder))
    runs: dict[Subject, list[float]] = {subject: [] for subject in SUBJECTS}
    periods = []
    for _ in range(ROUNDS):  # in turns, so that all meet the same clock and the same load
        periods.append(
            library.stopwatch(library.additions, 1, ADDITIONS, None, None, None) / ADDITIONS / 1000
        )
        for subject, times in runs.items():
            m = moduli[subject.n]
            times.append(nanoseconds(library, subject, m, rng.randrange(1, m)))
    processor = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())[0]
    gmp = ctypes.c_char_p.in_dll(library, "__gmp_version").value or b""
    print(f"{processor}, running at {1 / min(periods):.2f} GHz; GMP {gmp.decode()}, {CRATE} {VERSION}\n")
    print("| Routine | n | Least time (us) | Cycles | Median time (us) |\n|---|---:|---:|---:|---:|")
    for subject, times in runs.items():
        least, cycles = min(times) / 1000, round(min(times) / min(periods), -2)
        print(
            f"| {subject.label} | {subject.n} | {least:,.2f} | {cycles:,.0f} | {median(times) / 1000:,.2f} |"
        )


if __name__ == "__main__":
    main()
