"""What the page calls jobs, targets and marks, for readers who do not know fastinv's names."""

from fastinv.targets import catalogue

from ..clocks import speed_grade
from ..naming import CAVEATS

_JOBS = {
    "inverse": "Modular inverse, odd modulus",
    "inverse_any": "Modular inverse, any modulus",
    "mod_div": "Modular division",
    "xgcd": "Extended GCD",
    "mod_mul": "Montgomery multiplication",
    "mod_square": "Repeated Montgomery squaring (VDF)",
    "mod_exp": "Modular exponentiation (RSA)",
    "elgamal_decrypt": "ElGamal decryption",
    "point_mul": "Elliptic-curve point multiplication",
    "x25519": "X25519 key exchange",
    "ecdsa_sign": "ECDSA signing",
    "ecdsa_verify": "ECDSA verification",
}
# By the start of the target's name.
_TARGETS = {
    "xc7": "AMD Artix-7, Kintex-7, Spartan-7, Virtex-7, Zynq-7000",
    "xcup": "AMD UltraScale+, UltraScale, Alveo",
    "ecp5": "Lattice ECP5",
    "nexus": "Lattice CrossLink-NX, Certus-NX",
    "ice40-hx": "Lattice iCE40 HX",
    "ice40-up": "Lattice iCE40 UltraPlus",
    "gowin": "Gowin GW2A",
    "asic:": "ASIC standard cells",
    "vivado:": "AMD Vivado",
}
MARKS = CAVEATS | {"unwiped": "no wipe", "too-large": "too large", "removed": "removed"}
MARK_MEANINGS = {
    "xgcd": "the host still has to reduce its signed coefficient modulo m",
    "variable-time": "it is not proved to take constant time; its cycles and time are means",
    "scaled": "the result is multiplied by a power of two, as in Montgomery form",
    "invertible-only": "it does not detect an input that has no inverse",
    "prime": "it takes only a prime modulus",
    "fixed": "it takes only the modulus that it was built for",
    "unsound": "it is a paper's hardware as printed, and not a whole, correct solution",
    "superseded": "a later run replaced this result",
    "unwiped": "it keeps its operands after an operation",
    "unblinded": "the power that it draws shows its secrets",
    "too-large": "it needs more than this device has",
    "removed": "its design or parameters no longer exist, so it cannot be exported",
}


def job_title(job: str) -> str:
    return f"{_JOBS[job]} ({job})" if job in _JOBS else job


def target_title(target: str) -> str:
    family = next((title for start, title in _TARGETS.items() if target.startswith(start)), None)
    if family is None:
        return target
    if capacity := catalogue.capacity(target):
        family += f", {capacity.luts:,} LUTs"
    if grade := speed_grade(target):
        family += f", speed grade {grade}"
    return f"{family} ({target})"
