"""The bot's settings, read from the environment or else from `.env`."""

import errno
import logging
import os
import re
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from io import FileIO, StringIO
from math import inf
from pathlib import Path
from select import select
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from charset_normalizer import from_bytes
from dotenv import dotenv_values

from bot.time_zones import find_zone, suggest_zone

ENV_FILE = Path(".env")
DISCORD_API = "https://discord.com/api/v10"

_MAX_ENV_BYTES = 256_000
_PIPE_QUIET_SECONDS = 2  # for a writer to come to a pipe
_PIPE_SECONDS = 30  # for it to finish, which may take typing a password
_DO_NOT_WAIT = getattr(os, "O_NONBLOCK", 0)  # or opening a pipe waits for a writer. Windows has none.
_NOT_A_FILE = {errno.EISDIR: "a folder", errno.ELOOP: "a loop of links", errno.ENXIO: "a socket or a device"}
_LOG_LEVELS = ("DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL")
_ON, _OFF = ("on", "true", "yes", "1"), ("off", "false", "no", "0")
_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "utf_32_le", "utf_32_be", "cp1250"]
_RANKS = {"utf_8": -1, "latin_1": 1}  # Latin-1 takes any bytes, such as a comment in another code page
_MISREAD_IN = {  # bytes outside a comment: a letter in UTF-8, or one in an unknown code page
    "cp1250": rb"(?m)^[^#\n]*([\xc2-\xc5]|[\xe2\xef][\x80-\xbf])[\x80-\xbf]",
    "latin_1": rb"(?m)^[^#\n]*[\x80-\xff]",
}
_MISREAD_UTF16 = re.compile(  # a line end, a byte order mark, or half of a letter
    r"(?m)[\u0a0d\ufffe]|˙ţ"
    r"|^[^#\n]*([\x01-\x08\x13-\x19\x1c-\x1e\u0d0a]|[\u0a00-\u0aff\u2100-\ufdff](PSTRO|DISCORD)_)"
)
_BACKSLASH = "\ue000"  # replaces a backslash while parsing, so that "C:\new" is not read as an escape
_TYPOGRAPHY = str.maketrans(
    {"\\": _BACKSLASH, "\u00a0": " "}
    | dict.fromkeys("“”„", '"')
    | dict.fromkeys("‘’", "'")
    | dict.fromkeys("\ufeff\u200b\u200c\u200d\u200e\u200f\u2060\x1a", "")
)


class BadSettings(Exception):
    """Unusable settings, a line for each. The message never quotes a value, which might be the token."""


@dataclass(frozen=True)
class Settings:
    token: str | None = field(default=None, repr=False)
    database: Path = Path("pstro.db")
    api_base: str = DISCORD_API
    reveal_seconds: float = 3.0
    log_level: str = "INFO"
    privacy_url: str | None = None
    warnings: tuple[str, ...] = ()
    proxy: str | None = field(default=None, repr=False)  # it may hold a password
    no_proxy: str = ""
    backups: int = 7
    art: bool = True
    time_zone: ZoneInfo = field(default_factory=lambda: ZoneInfo("UTC"))


class _Misspelt(ValueError):
    """Raised for a value that is close to a valid one. Its text is that valid value."""


def clean_token(pasted: str) -> str:
    """Strip what people paste around a bot token. Raise ValueError if the rest is not one word."""
    token = pasted.translate(_TYPOGRAPHY).strip().strip("\"'`<> ")
    token = re.sub(r"^(DISCORD_TOKEN\s*=\s*[\"']?)?(Bot\s+)?", "", token, flags=re.IGNORECASE)
    if not re.fullmatch(r"[\w.\-]+", token, re.ASCII):
        raise ValueError
    return token


def _seconds(text: str) -> float:
    seconds = float(text.lower().removesuffix("s").replace(",", "."))
    if not 0.05 <= seconds <= 30:
        raise ValueError
    return seconds


def _count(text: str) -> int:
    if not text.isdecimal():
        raise ValueError
    return int(text)


def _switch(text: str) -> bool:
    if text.lower() not in (*_ON, *_OFF):
        raise ValueError
    return text.lower() in _ON


def _log_level(text: str) -> str:
    level = {"WARN": "WARNING"}.get(text.upper(), text.upper())
    return _LOG_LEVELS[_LOG_LEVELS.index(level)]


def _url(text: str) -> str:
    parts = urlsplit(text)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0 or " " in text:
        raise ValueError
    return text


def _api_base(text: str) -> str:
    base = _url(text).rstrip("/")
    return base if urlsplit(base).path else f"{base}/api/v10"


def _time_zone(text: str) -> ZoneInfo:
    if zone := find_zone(text):
        return zone
    if meant := suggest_zone(text):
        raise _Misspelt(meant)
    raise ValueError


def _database(text: str) -> Path:
    os.fsencode(text)  # raises where the system's locale cannot spell it
    path = Path(text).expanduser()
    # Path.is_dir would raise in a folder that we may not enter. Opening the database explains that better.
    is_folder = os.path.isdir(path)  # noqa: PTH112
    if is_folder or text == ":memory:" or text.endswith(("/", "\\")):
        raise ValueError
    return path


# For each setting: its field of Settings, its parser, and the words for what it accepts.
_SETTINGS: dict[str, tuple[str, Callable[[str], object], str]] = {
    "DISCORD_TOKEN": ("token", clean_token, "the bot's token: one word of letters, digits, dots, - and _"),
    "PSTRO_DB": ("database", _database, "the path of a file that this system can name, such as pstro.db"),
    "PSTRO_BACKUPS": ("backups", _count, "a whole number: how many daily backups to keep, or 0 for none"),
    "PSTRO_ART": ("art", _switch, "on or off"),
    "PSTRO_TIME_ZONE": (
        "time_zone",
        _time_zone,
        "a time zone, named after its main city, such as America/New_York",
    ),
    "PSTRO_API_BASE": ("api_base", _api_base, "an address such as http://127.0.0.1:8080/api/v10"),
    "PSTRO_REVEAL_SECONDS": ("reveal_seconds", _seconds, "a number from 0.05 to 30"),
    "PSTRO_LOG_LEVEL": ("log_level", _log_level, f"one of {', '.join(_LOG_LEVELS)}"),
    "PSTRO_PRIVACY_URL": ("privacy_url", _url, "an address that starts with https://"),
    # Other programs read these two as well, so they are checked only when the proxy is used.
    "HTTPS_PROXY": ("proxy", str, "the address of a proxy"),
    "NO_PROXY": ("no_proxy", str, "a list of hosts"),
}
_SHARED = ("HTTPS_PROXY", "NO_PROXY")


def load_settings(environment: Mapping[str, str] = os.environ, env_file: Path = ENV_FILE) -> Settings:
    given, warnings = _parse(read_env_file(env_file), env_file)
    given |= {name: _unquote(value) for name, value in environment.items() if _unquote(value)}
    given |= {name: given[name.lower()] for name in _SHARED if name.lower() in given}
    warnings += _misspellings(given)
    saved_as_text = env_file.with_name(f"{env_file.name}.txt")
    if saved_as_text.exists() and not env_file.exists():
        warnings.append(f"{saved_as_text} is not read. Rename it to {env_file.name}.")
    values, problems = {}, []
    for name, (attribute, read, accepts) in _SETTINGS.items():
        if given.get(name):
            try:
                values[attribute] = read(given[name])
            except _Misspelt as meant:
                problems.append(f"{name} is not a known name. Did you mean {meant}?")
            except (ValueError, OSError, RuntimeError):
                problems.append(f"{name} must be {accepts}.")
    if problems:
        raise BadSettings("\n".join(problems))
    return Settings(warnings=tuple(warnings), **values)  # type: ignore[arg-type]


def read_env_file(path: Path) -> str:
    """Return the file's text with Unix line ends, or "" if there is no such file."""
    raw = _read_bytes(path)
    if len(raw) > _MAX_ENV_BYTES:
        limit = f"{_MAX_ENV_BYTES // 1000} kB"
        raise BadSettings(f"{path} is over the limit of {limit}, so replace it with a file of just settings.")
    if not raw:
        return ""
    readings = from_bytes(raw, cp_isolation=[*_ENCODINGS, *_RANKS], threshold=inf, preemptive_behaviour=False)
    # The library ranks them as if they were prose, which a token is not.
    best = min(readings, key=lambda r: (-_names_in(str(r)), "\0" in str(r), _RANKS.get(r.encoding, 0)))
    text = re.sub(r"\r+\n|\r", "\n", str(best).replace("\0", ""))
    misread = best.encoding in _MISREAD_IN and re.search(_MISREAD_IN[best.encoding], raw)
    if _names_in(text) < _names_in(raw.decode("latin-1")) or misread or _MISREAD_UTF16.search(text):
        raise BadSettings(
            f"{path} mixes two encodings, as after adding a line with >>, or is not in UTF-8, UTF-16 or "
            "Windows-1250. Open it in an editor, retype any garbled line, and save it as UTF-8."
        )
    return text


def _read_bytes(path: Path) -> bytes:
    """Read up to just over the limit, and never wait without end."""
    remedy = "so move it away or put a file of settings in its place."
    try:
        with FileIO(path, opener=lambda name, flags: os.open(name, flags | _DO_NOT_WAIT)) as file:
            return file.read(_MAX_ENV_BYTES + 1) if path.is_file() else _read_pipe(file, path)
    except FileNotFoundError:
        if path.is_symlink():
            raise BadSettings(f"{path} is a link to the missing {path.readlink()}, {remedy}") from None
        return b""
    except OSError as error:
        if error.errno in _NOT_A_FILE:
            raise BadSettings(f"{path} is {_NOT_A_FILE[error.errno]}, {remedy}") from None
        raise BadSettings(f"Cannot read {path}: {error.strerror}. Run Pstro as the file's owner.") from None


def _read_pipe(pipe: FileIO, path: Path) -> bytes:
    """Read a pipe or a device to its end. A manager of secrets may feed the settings in that way."""
    raw, began, told = b"", time.monotonic(), False
    while len(raw) <= _MAX_ENV_BYTES:
        ready = select([pipe], [], [], _PIPE_QUIET_SECONDS)[0]
        chunk = pipe.read(_MAX_ENV_BYTES)  # None from a silent writer, and b"" if there is no writer
        raw, waited = raw + (chunk or b""), time.monotonic() - began
        if chunk == b"" and ready:
            break
        if chunk == b"" or waited > _PIPE_SECONDS:
            limit = _PIPE_QUIET_SECONDS if chunk == b"" else _PIPE_SECONDS
            raise BadSettings(
                f"{path} is a pipe that gave no complete settings within the limit of {limit} s, "
                "so start what feeds it first or put a file in its place."
            )
        if waited >= _PIPE_QUIET_SECONDS and not told:
            told = True
            logging.getLogger(__name__).warning("Waiting %d s at most for the pipe %s.", _PIPE_SECONDS, path)
    return raw


def _names_in(text: str) -> int:
    """Count the names of our settings. PowerShell's `>>` adds UTF-16, with a NUL after each letter."""
    return len(re.findall("(?i)PSTRO|DISCORD|PROXY", text.replace("\0", "")))


def _parse(text: str, path: Path) -> tuple[dict[str, str], list[str]]:
    """Return the file's values by name, and a warning for each line that is ignored."""
    values, warnings = {}, []
    logging.getLogger("dotenv").setLevel(logging.ERROR)  # its warnings would call every bad line "line 1"
    # Parse a line at a time, so that one unclosed quote cannot swallow the settings after it.
    for number, line in enumerate(text.translate(_TYPOGRAPHY).split("\n"), start=1):
        line = re.sub(r"^\s*(set\s+|\$env:)", "", line, flags=re.IGNORECASE)
        line = re.sub(r"^(\s*\w+)\s*:\s", r"\1=", line)
        line = re.sub(r"=\s+#.*", "=", line) if re.match(r"[^=]*=\s+#", line) else line
        found = dotenv_values(stream=StringIO(line), interpolate=False)
        name, value = next(iter(found.items()), ("", None))
        if value is not None:
            values[name.upper()] = value.replace(_BACKSLASH, "\\").strip()
        elif line.strip() and not line.lstrip().startswith("#"):
            named = next((name for name in _SETTINGS if line.upper().lstrip().startswith(name)), None)
            if named:
                raise BadSettings(f"{named}, on line {number} of {path}, must be written as {named}=value.")
            warnings.append(f"Line {number} of {path.name} is not NAME=value, and is ignored.")
    return values, warnings


def _unquote(value: str) -> str:
    """Strip the quotes that cmd.exe and `docker --env-file` pass on as part of a value."""
    value = value.strip()
    return value[1:-1].strip() if len(value) > 1 and value[0] == value[-1] and value[0] in "\"'" else value


def _misspellings(given: Mapping[str, str]) -> list[str]:
    warnings = []
    for name in given.keys() - _SETTINGS.keys():
        ours = name.upper().startswith("PSTRO")
        close = get_close_matches(name.upper(), _SETTINGS.keys() - _SHARED, n=1, cutoff=0.7 if ours else 0.88)
        if ours or close:
            hint = f" Did you mean {close[0]}?" if close else ""
            warnings.append(f"{name} is not a setting, and is ignored.{hint}")
    return sorted(warnings)
