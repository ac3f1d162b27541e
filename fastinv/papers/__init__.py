"""The four papers: their figures as result rows, and their tables remade from our hardware."""

from .api import reproduce
from .catalogue import published

__all__ = ["published", "reproduce"]
