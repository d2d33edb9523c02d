"""Works out which game or night a command means, and points the way to one that is elsewhere."""

from bot.actions.request import Request
from bot.engine.running import AnyRunning
from bot.night.night import Night, announced_in
from bot.screens.parts import Screen, link, row, stacked, text

MOST_LINKS = 5


def night_meant(request: Request) -> Night | None:
    """Find the night that a command typed here is about, if any.

    If the channel also has a game, the night is meant only by its members who are not in that game.
    """
    app, user_id, here = request.app, request.user_id, request.venue.channel_id
    night, table = app.nights.in_channel(here), app.tables.in_channel(here)
    if table:
        return night if night and user_id in night.state.taking_part - table.state.taking_part else None
    if night:
        return night
    announced = announced_in(app.nights, here)
    others = [each for each in app.nights if each.state.takes_place_in(here) and each not in announced]
    if in_thread := [each for each in others if not each.state.over]:
        return in_thread[0]
    if any(each.state.venue.guild_id == request.venue.guild_id for each in elsewhere(request)):
        return None  # they may well mean that one, and an invitation has buttons of its own
    own = [each for each in announced if each.state.announced_by == user_id]
    own += [each for each in announced if user_id in each.state.user_ids]
    return next(iter(own + announced + others), None)  # the others are over, but have yet to say so


def elsewhere(request: Request) -> list[AnyRunning]:
    """List the games, and then the nights, that this person is in and that are not in this channel."""
    running = (each for each in request.app.running if not each.state.over)
    theirs = [each for each in running if request.user_id in each.state.taking_part]
    return [each for each in theirs if each.state.venue != request.venue]


def is_in_the_wrong_place(request: Request) -> bool:
    """Say whether this person plays elsewhere, and has no part in the game or the night here."""
    here = night_meant(request) or request.app.tables.in_channel(request.venue.channel_id)
    return bool(elsewhere(request)) and not (here and request.user_id in here.state.taking_part)


def signpost(request: Request, also: Night | None = None) -> Screen:
    """Link to where this person is playing, and to this night."""
    t, places = request.t, elsewhere(request)
    parts = []
    for each in [*places, *([also] if also and also not in places else [])][:MOST_LINKS]:
        venue = each.state.venue
        where = t("our DM") if venue.in_dm else f"<#{venue.channel_id}>"
        if isinstance(each, Night):
            sentence, label = t("The game night is in {where}.", where=where), t("Standings")
        else:
            sentence, label = t("Your game is in {where}.", where=where), t("Go to the game")
        parts += [text(sentence), row(link(venue.url, label))]
    return stacked(*parts, text("-# " + t("Use the command there.")))
