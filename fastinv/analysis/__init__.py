"""From result rows to answers: DataFrames, fronts, figures, tables and recommendations."""

from .figures import plot, save_figures
from .frames import frame
from .fronts import front, medians, within
from .sources import load
from .tables import table

__all__ = ["frame", "front", "load", "medians", "plot", "save_figures", "table", "within"]
