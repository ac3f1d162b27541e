"""The LUTs, DSP blocks and 36 kbit block RAMs of common AMD parts, from their data sheets."""

from .target import Capacity

# fmt: off
_SERIES_7 = {
    "7s6": (3_750, 10, 5), "7s15": (8_000, 20, 10), "7s25": (14_600, 80, 45), "7s50": (32_600, 120, 75),
    "7s75": (48_000, 140, 90), "7s100": (64_000, 160, 120),
    "7a12t": (8_000, 40, 20), "7a15t": (10_400, 45, 25), "7a25t": (14_600, 80, 45), "7a35t": (20_800, 90, 50),
    "7a50t": (32_600, 120, 75), "7a75t": (47_200, 180, 105), "7a100t": (63_400, 240, 135),
    "7a200t": (134_600, 740, 365),
    "7k70t": (41_000, 240, 135), "7k160t": (101_400, 600, 325), "7k325t": (203_800, 840, 445),
    "7k410t": (254_200, 1540, 795), "7k480t": (298_600, 1920, 955),
    "7vx485t": (303_600, 2800, 1030), "7vx690t": (433_200, 3600, 1470),
    "7z007s": (14_400, 66, 50), "7z010": (17_600, 80, 60), "7z015": (46_200, 160, 95),
    "7z020": (53_200, 220, 140), "7z030": (78_600, 400, 265), "7z035": (171_900, 900, 500),
    "7z045": (218_600, 900, 545), "7z100": (277_400, 2020, 755),
}
_ULTRASCALE_PLUS = {
    "au10p": (44_000, 400, 100), "au15p": (77_760, 576, 144), "au25p": (141_000, 1200, 300),
    "ku3p": (162_720, 1368, 360), "ku5p": (216_960, 1824, 480),
    "vu9p": (1_182_240, 6840, 2160), "vu13p": (1_728_000, 12_288, 2688),
    "zu2[ce]g": (47_232, 240, 150), "zu3[ce]g": (70_560, 360, 216), "zu4(cg|eg|ev)": (87_840, 728, 128),
    "(zu5(cg|eg|ev)|k26)": (117_120, 1248, 144), "zu7(cg|eg|ev)": (230_400, 1728, 312),
    "zu9[ce]g": (274_080, 2520, 912),
}
# fmt: on


def _parts(devices: dict[str, tuple[int, int, int]], families: str) -> dict[str, Capacity | None]:
    """A device may have its package and speed behind it. A family's name sets no capacity."""
    return {families: None} | {
        rf"(x[acq])?{name}(\d?\D.*)?": Capacity(*each) for name, each in devices.items()
    }


SERIES_7 = _parts(_SERIES_7, r"artix7?|(spartan|kintex|virtex)7|zynq7000")
ULTRASCALE_PLUS = _parts(_ULTRASCALE_PLUS, r"(artix|kintex|virtex|zynq)?ultrascaleplus")
