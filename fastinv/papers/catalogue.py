"""The four papers, and their own figures as result rows."""

from typing import TYPE_CHECKING, Any

from fastinv.targets.xilinx import WEIGHTS as XILINX

from . import crowe, deshpande, felix, san
from .printed import Entry

if TYPE_CHECKING:
    from pandas import DataFrame

PAPERS = {"deshpande": deshpande.PAPER, "crowe": crowe.PAPER, "felix": felix.PAPER, "san": san.PAPER}


def published() -> "DataFrame":
    """Each implemented point of the papers as a result row, with `timing_source` "published".

    `target` is the paper's device, and `cycles` leave out loading. Where a paper counts only slices, `area`
    takes a slice as 4 LUTs (2 on the Virtex-E). `constant_time` is the paper's claim.
    """
    from fastinv.analysis import frame

    return frame(_row(entry) for paper in PAPERS.values() for entry in paper.entries())


def _row(entry: Entry) -> dict[str, Any]:
    assert entry.point
    design, printed = entry.point.design, entry.printed
    row: dict[str, Any] = {
        name: printed.get(name) for name in ("cycles", "luts", "ffs", "dsps", "brams", "slices")
    }
    return row | {
        "design": design.name,
        "reference": design.reference,
        "origin": design.origin,
        "job": design.job.name,
        "n": design.n,
        "params": design.params,
        "target": entry.device.name,
        "status": "ok",
        "sound": design.sound,
        "constant_time": not design.variable_time,
        "modulus": design.modulus,
        "scale_bits": design.scale_bits,
        "compute_cycles": row["cycles"],
        "area": XILINX.area(entry.luts, *(row[name] or 0 for name in ("ffs", "dsps", "brams"))),
        "fmax_mhz": printed.get("fmax_mhz") or 1000 / (printed["period_ns"] or 0),
        "timing_source": "published",
    }
