"""The difference between a layout and a ledger."""

from functools import partial

from bot.delivery.ledger import Ledger, TrackedMessage
from bot.delivery.plan import Plan
from bot.screens.messages import LOBBY, PANEL, RESULT, Layout, MessageKey, MessageKind
from bot.screens.parts import notice
from bot.table.players import Person

CHANNEL = 7
POOL, DM, BOARD = MessageKey(MessageKind.POOL), MessageKey(MessageKind.DM), MessageKey(MessageKind.BOARD)


def plan_for(texts, ledger, channel_gone=False, **more):
    screens = {key: partial(notice, text) for key, text in texts.items()}
    return Plan(Layout(CHANNEL, screens, {DM: Person(1)}, **more), ledger, {}, channel_gone=channel_gone)


def showing(texts):
    plan = plan_for(texts, Ledger())
    return Ledger(
        {key: TrackedMessage(CHANNEL, n, shows=plan.draw(key)[1]) for n, key in enumerate(texts, 1)}
    )


def test_only_what_differs_is_stale():
    ledger = showing({POOL: "a", PANEL: "b", LOBBY: "c"})
    assert plan_for({POOL: "a", PANEL: "b", LOBBY: "c"}, ledger).stale() == []
    assert plan_for({POOL: "a", PANEL: "new", DM: "d"}, ledger).stale() == [PANEL, DM, LOBBY]
    ledger.mark_stale({MessageKind.POOL})
    assert plan_for({POOL: "a", PANEL: "b", LOBBY: "c"}, ledger).stale() == [POOL]


def test_the_table_is_posted_in_order_and_what_it_replaces_goes_last():
    ledger = showing({LOBBY: "c"})
    plan = plan_for({POOL: "a", PANEL: "b", DM: "d"}, ledger)
    for posted, expected in ((POOL, [POOL, DM]), (PANEL, [PANEL, DM]), (DM, [DM, LOBBY])):
        assert [key for key in plan.stale() if not plan.must_wait(key)] == expected
        ledger.messages[posted] = TrackedMessage(CHANNEL, 9, shows=plan.draw(posted)[1])


def test_after_the_end_only_the_news_is_posted():
    plan = plan_for({POOL: "a", RESULT: "b", DM: "d"}, Ledger(), final=True, final_message=RESULT)
    assert plan.stale() == [RESULT]


def test_nothing_is_posted_unasked_or_where_it_cannot_go():
    texts = {PANEL: "a", DM: "b", BOARD: "c"}
    assert plan_for(texts, Ledger(closed_dms={0})).stale() == [PANEL]
    assert plan_for(texts, Ledger(), channel_gone=True).stale() == [DM]
