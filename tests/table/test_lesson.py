"""/pstro learn."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from random import Random

import pytest

from bot.engine.venue import Dm
from bot.game import moves
from bot.game.moves import Refused
from bot.game.pieces import COLOURS, Luck, Token, full_pool
from bot.game.replay import replay
from bot.game.rules import play as play_by_the_rules
from bot.game.state import Face, Step
from bot.locales import voice
from bot.locales.languages import ENGLISH, languages
from bot.screens.lesson import hint
from bot.settings import Settings
from bot.table import lesson, lobby, play
from bot.table.draft import TableDraft
from bot.table.kinds import Lesson
from bot.table.players import Person
from bot.table.visibility import table_view
from harness.reading import EMOJI, EMPTY, Player
from harness.solo import Pupil

EVERY_MOVE = [
    *(moves.Flip(0, slot) for slot in range(26)),
    *(kind(0, field) for kind in (moves.Place, moves.PlaceKept) for field in range(4)),
    *(moves.Declare(0, colour) for colour in COLOURS),
    *(moves.Exchange(0), moves.Keep(0), moves.Pass(0), moves.Cover(), moves.EndHourglass()),
]


async def test_the_hints_lead_through_everything_to_a_full_score_and_a_real_game(ala, scene):
    pupil = Pupil()
    await ala.begin("learn", scene.room)
    await ala.play(pupil.next_click, until=lambda: ala.state.game.turn == 3)
    await scene.restart(crash=True)
    result = await ala.play(pupil.next_click)
    told = " ".join(pupil.hints)
    topics = [
        "covered again",
        "Well remembered",
        "**Exchange**",
        "exchange worked",
        "**MULTI**",
        "**Keep**",
        "**PSTRO!**",
    ]
    assert all(each in result.text for each in ("Most points win", "is the last", "fewer 🌈", "stays where"))
    assert sorted(topics, key=told.index) == topics
    assert "4 points" in result.text
    assert "not finished a game here" in (await ala.slash("stats")).text
    await ala.press("rematch")
    await ala.press("ready")
    assert "Robo" in ala.table.panel.text and not ala.table.having("flip")[-1].text


async def test_it_takes_under_three_minutes_with_a_minute_for_the_card_and_six_seconds_a_tap(ala):
    pupil, steps = Pupil(), []

    def note_step(table):
        steps.append(pupil.next_click(table))
        return steps[-1]

    await ala.begin("learn")
    await ala.play(note_step)
    assert 60 + sum(6 if click else Settings().reveal_seconds for click in steps) < 180


@pytest.mark.parametrize("seed", range(4))
async def test_someone_who_ignores_the_hints_reaches_the_end(ala, seed):
    ala.person = replace(ala.person, locale="pl")
    await ala.begin("learn", coordinates=bool(seed % 2))
    assert "umiesz już grać" in (await ala.play(Player(seed, memory=0.3).next_click)).text
    assert (await ala.press("replay")).files == ["replay.png"]


async def test_a_lesson_gives_way_to_another_game(ala):
    await ala.begin("learn")
    assert "waiting for you" in (await ala.slash("learn")).text
    await ala.begin("daily")
    assert "Daily deal" in ala.table.the("flip").text


async def test_the_lobby_points_to_it(scene):
    await scene.lobby()
    assert "/pstro learn" in scene.table.the("join").text


def legal_moves(game):
    for move in EVERY_MOVE:
        with suppress(Refused):
            play_by_the_rules(game, move)
            yield move


def test_whatever_is_tapped_it_ends_keeps_shown_tokens_in_place_and_replays():
    for seed in range(100):
        rng, seen, faces = Random(seed), {}, set()
        draft = TableDraft(lobby.new_game(Lesson(Dm(1), ENGLISH, False), [Person(1)], 0, rng), 0, rng)
        while not draft.state.over:
            game, view = draft.game, table_view(draft.state)
            for slot, face in enumerate(game.faces):
                if face is Face.UP or slot in seen:
                    assert seen.setdefault(slot, game.pool[slot]) is game.pool[slot]
            if game.step is not Step.STUDY:
                faces.add(game.dice.luck)
                assert all(hint(view, view.game, 0, voice(each)).count("\n") == 2 for each in languages())
            legal = list(legal_moves(game))
            kind = rng.choice(list(dict.fromkeys(map(type, legal))))
            play.make_move(draft, rng.choice([move for move in legal if type(move) is kind]))
        game = draft.game
        assert game.turn <= lesson.LAST_TURN + 1 and faces == set(Luck), seed
        assert Token.MULTI in seen.values() or game.turn <= lesson.PSTRO_TURN, seed
        assert Counter(game.pool) == Counter(full_pool(2))
        assert list(replay(game, draft.moves))[-1][2] == game


@pytest.mark.parametrize("seed", range(6))
async def test_a_hint_never_contradicts_the_panel_whatever_the_pupil_did(ala, seed):
    pupil = Player(seed, memory=seed % 2)

    def check(table):
        advice, lit = table.having("flip")[-1].text, {each.split(":")[2] for each in table.panel.lit}
        for words, verb in (("**Exchange**", "exchange"), ("**Keep**", "keep"), ("Pick a", "declare")):
            assert (words in advice) == (lit == {verb}), advice
        assert ("hidden token" in advice or "just seen" in advice) == ("👆" in table.order), advice
        if wanted := re.search("Where was (.+) on", advice):
            assert wanted[1] in [
                EMOJI[c] for c, face in zip(lesson.CARD, table.panel.board, strict=True) if face == EMPTY
            ]
        return pupil.next_click(table)

    await ala.begin("learn")
    await ala.play(check)
