"""The connection to Discord: which certificates are trusted, and which proxy is used."""

import os
import re
import ssl
import sys
import urllib.request
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import aiohttp
import truststore

from bot.host.problems import Problem
from bot.settings import Settings


def client_options(settings: Settings) -> dict[str, Any]:
    """Build a discord.py client's connection options, for requests and gateway. It needs a running loop."""
    return _proxy_options(settings) | {"connector": aiohttp.TCPConnector(limit=0, ssl=_system_trust())}


def _system_trust() -> ssl.SSLContext:
    if sys.platform not in ("darwin", "win32"):
        # Here truststore would read this same store again for each connection, which stalls the games.
        context = ssl.create_default_context()
        if context.cert_store_stats()["x509_ca"]:
            return context
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if (extra := os.environ.get("SSL_CERT_FILE")) and Path(extra).is_file():
        try:
            context.load_verify_locations(extra)
        except OSError:
            raise Problem("SSL_CERT_FILE must name a readable file of certificates, in PEM.") from None
    return context


def _proxy_options(settings: Settings) -> dict[str, Any]:
    api = urlsplit(settings.api_base)
    host = f"{api.hostname}:{api.port or 443}"
    if not settings.proxy or api.scheme != "https" or _is_exempt(host, settings.no_proxy):
        return {}
    try:
        proxy = urlsplit(settings.proxy if "://" in settings.proxy else f"http://{settings.proxy}")
        if proxy.scheme not in ("http", "https") or not proxy.hostname or proxy.port == 0:
            raise ValueError
        # Keep the password out of the address, because error messages quote the address.
        options: dict[str, Any] = {"proxy": f"{proxy.scheme}://{proxy.netloc.rpartition('@')[2]}"}
        if proxy.username:
            login = unquote(proxy.username), unquote(proxy.password or "")
            options["proxy_auth"] = aiohttp.BasicAuth(*login, encoding="utf-8")
    except ValueError:
        raise Problem(
            "HTTPS_PROXY must be an address such as http://proxy.example:3128. SOCKS is not supported."
        ) from None
    return options


def _is_exempt(host: str, no_proxy: str) -> bool:
    # The library knows no spaces as separators, no `*.` before a name, and `*` only on its own.
    hosts = "*" if "*" in re.split(r"[,\s]", no_proxy) else re.sub(r"(^|[,\s])[*.]*", ",", no_proxy)
    return bool(urllib.request.proxy_bypass_environment(host, {"no": hosts}))  # type: ignore[attr-defined]
