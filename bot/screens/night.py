"""Which messages a night has, and the one that is its lobby and then its standings."""

from functools import partial

from bot.locales import N_, Voice, voice
from bot.night.standings import NightRank, ranking
from bot.night.state import MOST_PEOPLE, Attendance, EarlyEnd, NightState, NightTable, Obstacle, Stage
from bot.night.time_limits import break_ends
from bot.screens import buttons, lobby, night_invitation, night_ranking
from bot.screens.answers import RequestRefusal
from bot.screens.messages import CALL, INVITATION, LOBBY, Layout
from bot.screens.night_ranking import has_final_standings, marked, name
from bot.screens.parts import Part, Screen, Style, button, row, stacked, text

_TOO_FEW = N_("A round takes two people. Unless enough press **Join**, the night ends {when}.")
_OBSTACLES = {
    Obstacle.FORBIDDEN: N_(
        "I cannot open a thread. Ask a moderator to give me **Create Public Threads** here."
    ),
    Obstacle.TOO_MANY_THREADS: RequestRefusal.TOO_MANY_THREADS.value,
    Obstacle.TOO_FAST: N_("Discord is limiting how fast I may open threads."),
    Obstacle.OUTAGE: N_("Discord is failing to open threads just now."),
}


def thread_name(state: NightState, table: int) -> str:
    """Name a table's thread. No other open thread has this name, so it can be found again."""
    t, night = voice(state.options.language), state.id % 10_000  # after a restore, the id is very long
    return t("Table {table} · round {round} · night {night}", table=table, round=state.round, night=night)


def night_layout(state: NightState, clock_skew: float) -> Layout:
    """Lay out a night's messages. `clock_skew` turns the bot's steady time into the time of day."""
    layout, t = Layout(state.venue.channel_id, final=state.over), voice(state.options.language)
    layout.chapter, layout.rings_once = _chapter(state), True
    layout.dms_to_open = [] if state.over else [person.user_id for person in state.playing.values()]
    announcement = state.announcement
    if announcement and state.yet_to_be_seen and (state.over or not announcement.opened):
        draw = night_invitation.never_opened if state.over else night_invitation.invitation
        layout.screens[INVITATION] = partial(draw, state, announcement, t)
    elif state.stage is Stage.LOBBY:
        layout.screens[LOBBY] = partial(_lobby, state, t)
        if announcement and announcement.to_call:
            layout.screens[CALL] = partial(night_invitation.call, announcement.to_call, t)
    elif not state.over:
        layout.screens[LOBBY] = partial(_standings, state, clock_skew, t)
    else:
        layout.screens[LOBBY] = partial(night_ranking.the_end, state, t)
    if _end_is_news(state):
        layout.final_message = next(iter(layout.screens))
    return layout


def _end_is_news(state: NightState) -> bool:
    """Say whether its last message belongs at the bottom of the channel."""
    overdue = state.early_end is EarlyEnd.MISSED or bool(state.announcement and state.announcement.opened)
    return has_final_standings(state) or (state.over and state.yet_to_be_seen and overdue)


def _chapter(state: NightState) -> str | None:
    """Name the night's present chapter. At each new one, the standings move to the bottom of the channel.

    That is as a round begins or ends, and at the night's end. Discord posts a line for each new thread, so
    a round has no chapter until no more threads are about to come.
    """
    if state.over:
        return "the end" if _end_is_news(state) else None
    if state.early_end:
        return None
    if state.stage is not Stage.ROUND:
        return f"after round {state.round}"
    threads = sum(table.thread_id is not None for table in state.tables)
    opening = any(table.unopened and (table.thread_id or not state.obstacle) for table in state.tables)
    return None if opening else f"round {state.round} with {threads} threads"


def _lobby(state: NightState, t: Voice) -> Screen:
    about = night_invitation.length(state, t), "-# " + t("Each game gives up to 6 points.")
    count = t("**Players: {count} of {most}**", count=len(state.members), most=MOST_PEOPLE)
    names = " ".join(marked(state, member, t) for member in state.members)
    has_a_call = state.announcement and state.announcement.to_call
    return stacked(
        text(f"## {night_ranking.title(t)}", *about, lobby.terms(state.options, t)),
        text(count, names or t("Press **Join** to play.")),
        lobby.how_to_begin(t),
        text(lobby.small_print(t)),
        _buttons(state, t),
        notifies=len(state.members) < 2 and not has_a_call,
    )


def _standings(state: NightState, clock_skew: float, t: Voice) -> Screen:
    """Draw the standings. What a player needs now comes last, since a long list runs off a phone's top."""
    ranks, in_round = ranking(state), state.stage is Stage.ROUND
    parts = [text(f"## {night_ranking.title(t)}", *night_ranking.lines_so_far(state, ranks, t))]
    if in_round:
        tables = (line for each in enumerate(state.tables, start=1) for line in _table(state, *each, t))
        heading = t("Round {round} of {rounds}", round=state.round, rounds=state.length)
        parts.append(text(f"### {heading}", *tables))
        advice = _during_round(state, clock_skew, t)
    else:
        heading = t("After round {round} of {rounds}", round=state.round, rounds=state.length)
        advice = [f"### {heading}", *_during_break(state, clock_skew, t)]
    return stacked(*parts, text(*advice, *_bystanders(state, ranks, t)), _buttons(state, t))


def _table(state: NightState, number: int, table: NightTable, t: Voice) -> list[str]:
    where = f"<#{table.thread_id}>" if table.begun else t("Table {table}", table=number)
    members = {member.number: member for member in state.members}
    names = " ".join(marked(state, members[number], t) for number in table.seats)
    if table.scores and not table.begun:  # a walkover, with no game to tell of it
        return [f"✅ {where}", t("Everyone else left, so {player} gets a win's points.", player=names)]
    if table.done:
        return [f"✅ {where}" if table.scores else f"✖️ {where} · {t('no result')}"]
    return [f"{'🎲' if table.begun else '⏳'} {where}", names]


def _during_round(state: NightState, clock_skew: float, t: Voice) -> list[str]:
    if state.early_end:
        return [night_ranking.why_it_ended(state, t), t("It ends when the last table has finished.")]
    if state.obstacle:
        again = t("I try again every minute, or when the host 👑 presses **Next**.")
        if state.obstacle is Obstacle.TOO_FAST:
            when = f"<t:{state.threads_at + clock_skew:.0f}:t>"
            again = t("The waiting tables open at {time}, and get their full time.", time=when)
            if state.threads_at >= state.deadline:
                again = t("It lasts until {time}, which is too late for this round.", time=when)
        elif state.obstacle is Obstacle.OUTAGE:
            again = t("I keep trying, and the waiting tables get their full time.")
        return [f"⚠️ {t(_OBSTACLES[state.obstacle])}", f"-# {again}"]
    limit = t(
        "Games are scored as they stand at {time}. The host 👑 can end the round sooner, with **Next**.",
        time=f"<t:{state.deadline + clock_skew:.0f}:t>",
    )
    return [
        t("Tap your table to play. Your card comes by DM, or press **Show my card** there."),
        "-# " + t("Late? **Join** to play from the next round.") if _may_join(state) else "",
        f"-# {limit}",
    ]


def _during_break(state: NightState, clock_skew: float, t: Voice) -> list[str]:
    when = f"<t:{break_ends(state) + clock_skew:.0f}:R>"
    if state.too_few:
        return [t(_TOO_FEW, when=when)]
    return [
        t("The next round begins {when}.", when=when),
        "-# " + t("The break lasts a minute, or until the host 👑 presses **Next**."),
    ]


def _bystanders(state: NightState, ranks: list[NightRank], t: Voice) -> list[str]:
    """Name those who have no game now, so that everyone is listed, and say what they can do about it."""
    ranked, more = {rank.member for rank in ranks}, _may_join(state)
    resting = [each for each in state.members if more and each.attendance is Attendance.SITTING_OUT]
    in_round = {number for table in state.tables for number in table.seats if number not in table.walked_out}
    new = [each for each in state.members if more and each.number in state.playing.keys() - in_round]
    idle = [each for each in state.members if not (each in {*ranked, *resting, *new} or state.table_of(each))]
    groups = (
        (N_("No result yet: {players}"), [marked(state, each, t) for each in idle]),
        (N_("Joining next round: {players}"), [marked(state, each, t) for each in new]),
        (N_("💤 Sitting out until they press **Join**: {players}"), [name(each, t) for each in resting]),
    )
    return [t(sentence, players=" ".join(names)) for sentence, names in groups if names]


def _may_join(state: NightState) -> bool:
    return state.round < state.length and not state.early_end


def _buttons(state: NightState, t: Voice) -> Part:
    """Draw the three buttons. They come last, so that they hold still while the lists above them grow."""
    in_lobby = state.stage is Stage.LOBBY
    go_on, label = (buttons.NIGHT_BEGIN, t("Begin")) if in_lobby else (buttons.NIGHT_NEXT, t("Next"))
    return row(
        button(buttons.NIGHT_JOIN(state.id), t("Join"), style=Style.MAIN, disabled=not _may_join(state)),
        button(buttons.NIGHT_LEAVE(state.id), t("Leave")),
        button(go_on(state.id), label, style=Style.QUIET if state.stage is Stage.ROUND else Style.GO),
    )
