"""Discord's documented rules for a slash command's definition."""

import re

MOST_CHOICES, MOST_CHARACTERS = 25, 8000
_SUBCOMMAND_OR_OPTION = re.compile(r"[-_\w\u0900-\u097f\u0e00-\u0e7f]{1,32}")


def faults_of(command):
    """Each rule, and whether the command breaks it."""
    nodes = [*_nodes(command)]
    names = [name for node in nodes for name in _versions(node, "name")]
    choices = [choice for node in nodes for choice in node.get("choices", ())]
    labels = [text for node in nodes for text in _versions(node, "description")]
    labels += [text for choice in choices for text in _versions(choice, "name")]
    return {
        "a bad name": not all(
            _SUBCOMMAND_OR_OPTION.fullmatch(name) and name == name.lower() for name in names
        ),
        "two options with one name": any(map(_has_a_name_twice, nodes)),
        "a bad description or choice": not all(0 < len(text) <= 100 for text in labels),
        "too many choices": any(len(node.get("choices", ())) > MOST_CHOICES for node in nodes),
        "too long a command": length_of(command) > MOST_CHARACTERS,
    }


def length_of(command):
    """Of each field, only the longest translation counts."""
    nodes = [each for node in _nodes(command) for each in (node, *node.get("choices", ()))]
    fields = ("name", "description", "value")
    return sum(max(map(len, _versions(node, field)), default=0) for node in nodes for field in fields)


def _nodes(node):
    yield node
    for option in node.get("options", ()):
        yield from _nodes(option)


def _versions(node, field):
    return [str(node[field]), *(node.get(f"{field}_localizations") or {}).values()] if field in node else []


def _has_a_name_twice(node):
    """A translated name may be neither another option's in that locale nor another's English one."""
    options = node.get("options", ())
    claimed = [
        {(locale, name) for locale, name in (option.get("name_localizations") or {}).items()}
        for option in options
    ]
    english = [option["name"] for option in options]
    return sum(map(len, claimed)) > len(set().union(*claimed)) or any(
        name != own and name in english
        for own, each in zip(english, claimed, strict=True)
        for _, name in each
    )
