"""Content hashes, for cache keys and file names."""

import hashlib


def digest(content: str | bytes) -> str:
    return hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()
