"""A cache for SimCord's preview, which tests in a browser refresh thousands of times."""

import importlib
from functools import wraps

import orjson
from simcord.preview import _markdown

_MARKDOWN_READERS = ("_component_projection", "_messages", "_queries", "_snapshot")


def cache_markdown():
    """Make SimCord's preview parse each text once. It builds a new parser for every text of every refresh."""
    parse, parsed = _markdown.markdown_tokens, {}

    @wraps(parse)
    def markdown_tokens(value, profile="message", *, context=None):
        key = repr((value, profile, context))
        if key not in parsed:
            parsed[key] = orjson.dumps(parse(value, profile, context=context))
        return orjson.loads(parsed[key])  # a copy, since its callers change it

    for name in _MARKDOWN_READERS:
        importlib.import_module(f"simcord.preview.{name}").markdown_tokens = markdown_tokens
