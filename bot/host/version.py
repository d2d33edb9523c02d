"""`pstro --version`: print the versions that a bug report needs."""

import platform
from importlib import metadata

from bot.storage.files import MIGRATIONS, SQLITE_VERSION

VERSION = "1.0.0"  # pyproject.toml reads it from here
_LIBRARIES = ("discord.py", "aiohttp", "aiosqlite", "openskill", "pillow", "pydantic", "truststore")


def print_version() -> int:
    print(f"pstro {VERSION}, database format {len(MIGRATIONS)}")
    print(f"Python {platform.python_version()}, SQLite {SQLITE_VERSION}, {platform.platform()}")
    print(", ".join(f"{name} {_installed(name)}" for name in _LIBRARIES))
    return 0


def _installed(name: str) -> str:
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return "(not installed)"
