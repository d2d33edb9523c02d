"""What a night's game says of the night, in its thread and in DMs: what it gave, and where to go next."""

from bot.locales import Voice
from bot.night.standings import scores_given
from bot.night.state import Attendance, NightState
from bot.screens import night_ranking, words
from bot.screens.parts import Part, text
from bot.table.kinds import NightGame
from bot.table.view import TableView


def for_everyone(view: TableView, kind: NightGame, night: NightState | None, t: Voice) -> Part:
    """Draw the part that ends a night's game in its thread."""
    heading = night_ranking.title(t)
    if night:
        heading = "🌙 " + t("Round {round} of {rounds}", round=kind.round, rounds=night.length)
    scores = scores_given(view.game, view.closing, view.revealed)
    gains = sorted(enumerate(scores), key=lambda each: -each[1].points)
    gave = " · ".join(
        f"{words.name(view, seat, t)}\u00a0**+{t.number(score.points)}**" for seat, score in gains
    )
    gave = t("Points for the night: {points}", points=gave) if gave else t("No points for the night.")
    lines = [f"### {heading}", gave]
    if night:
        # Not said in DMs, where the edits would hold up the new round's cards.
        begun = t("Round {round} has begun! Find your table in the **Standings**.", round=kind.round + 1)
        moved_on = night.round > kind.round and _a_round_follows(kind, night)
        lines.append(begun if moved_on else _next_for_all(kind, night, t))
        resting = ", ".join(
            words.name(view, seat, t)
            for seat in range(len(view.players))
            if _attendance(view, seat, kind, night) is Attendance.SITTING_OUT
        )
        if resting and _a_round_follows(kind, night):
            lines.append(t("💤 Sitting out until they press **Join** there: {players}", players=resting))
    return text(*lines)


def for_one(view: TableView, seat: int, kind: NightGame, night: NightState | None, t: Voice) -> str:
    """Tell one player, whose game is over or who has left it."""
    lines = []
    if scores := scores_given(view.game, view.closing, view.revealed):
        lines.append(
            t("🌙 It gave you {points} for the night.", points=night_ranking.points(scores[seat].points, t))
        )
    if night:
        attendance = _attendance(view, seat, kind, night) if _a_round_follows(kind, night) else Attendance.IN
        way_back = t("While the night lasts, **Join** in the **Standings** brings you back.")
        if attendance is Attendance.SITTING_OUT:
            lines += [t("💤 You now sit out."), way_back]
        elif attendance is Attendance.LEFT:
            lines += [t("🚪 You have left the night."), way_back]
        else:
            lines.append(_next_for_all(kind, night, t))
    return "\n".join(lines)


def _a_round_follows(kind: NightGame, night: NightState) -> bool:
    return not (night.over or night.early_end) and kind.round < night.length


def _next_for_all(kind: NightGame, night: NightState, t: Voice) -> str:
    why = night_ranking.why_it_ended(night, t)
    if night.over:
        over = t("The night is over: see the final **Standings**.")
        return "\n".join(filter(None, (why, night_ranking.winners(night, t), over)))
    if why:
        return f"{why} " + t("No round follows.")
    if kind.round == night.length:
        return t("That was the last round. The **Standings** name the winner when all tables have finished.")
    if night.too_few and kind.round == night.round:
        return t("The night goes on only if more people press **Join** in the **Standings**.")
    return t(
        "Round {round} follows a minute after the last game ends. Find your table in the **Standings**.",
        round=kind.round + 1,
    )


def _attendance(view: TableView, seat: int, kind: NightGame, night: NightState) -> Attendance:
    """Give a seat's attendance at the night, as it will be once the night has noted this game's end."""
    assert view.game
    table, at_the_end = night.rounds[kind.round - 1][kind.table - 1], view.game.seats[seat]
    member = next(each for each in night.members if each.number == table.seats[seat])
    noted = table.done or member.number in table.walked_out
    if member.attendance is Attendance.IN and not noted and (at_the_end.left or at_the_end.away):
        return Attendance.SITTING_OUT
    return member.attendance
