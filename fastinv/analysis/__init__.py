"""From result rows to answers: DataFrames, fronts, figures, tables and recommendations."""

from .comparison import compare
from .figures import plot, save_figures
from .fronts import front, medians, within
from .page import report
from .recommendation import recommend
from .sources import frame, load
from .tables import table
from .trends import plot_resources, plot_scaling

__all__ = [
    "compare",
    "frame",
    "front",
    "load",
    "medians",
    "plot",
    "plot_resources",
    "plot_scaling",
    "recommend",
    "report",
    "save_figures",
    "table",
    "within",
]
