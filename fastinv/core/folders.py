"""Where fastinv keeps its cache and finds the data that it ships."""

import os
from pathlib import Path

import platformdirs


def cache_folder(name: str) -> Path:
    """A folder in the user's cache, or under `FASTINV_CACHE`. Everything there can be made again."""
    folder = Path(os.environ.get("FASTINV_CACHE") or platformdirs.user_cache_dir("fastinv")).resolve() / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def shipped(path: str) -> Path:
    """A file or folder of `experiments/` or `reports/`: from the wheel, or else from the checkout."""
    package = Path(__file__).parent.parent
    return (package / "_data" if (package / "_data").is_dir() else package.parent) / path
