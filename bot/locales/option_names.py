"""What the commands' options are called in each language."""

import logging
import re
from functools import cache

from bot.locales import N_, Voice

log = logging.getLogger(__name__)

# The prefix gives an option's name its own translation: that of the plain word may not be a valid name.
_PREFIX = "option: "
_MARKED = (
    N_("option: variant"),
    N_("option: hourglass"),
    N_("option: turn_timer"),
    N_("option: language"),
    N_("option: coordinates"),
    N_("option: computers"),
    N_("option: level"),
    N_("option: thread"),
    N_("option: rounds"),
    N_("option: starts_in"),
    N_("option: player"),
    N_("option: reset"),
    N_("option: daily_channel"),
    N_("option: board"),
)
# Discord's rule. The ranges add the vowel signs of Hindi and Thai.
_VALID = re.compile(r"[-\w\u0900-\u0963\u0e31-\u0e3a\u0e47-\u0e4e]{1,32}")


@cache
def option_names(t: Voice) -> dict[str, str]:
    """Give each option's name by its English one, which stands in for any that Discord would refuse."""
    names = {name: name for name in (marked.removeprefix(_PREFIX) for marked in _MARKED)}
    for english in names:
        name = t(_PREFIX + english).removeprefix(_PREFIX)
        if _VALID.fullmatch(name) and name == name.lower() and name not in (*names, *names.values()):
            names[english] = name
        elif name != english:
            log.warning(
                "%s: the option %s keeps its name, since %r is taken or is not one word in small letters",
                *(t.language, english, name),
            )
    return names
