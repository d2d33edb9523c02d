import pytest

from bot.delivery.failures import Cause
from bot.delivery.remedies import FailedWrite, Remedy, remedy_for

PRIVATE_CARD = {"by_token": True, "ephemeral": True, "holds_card": True, "wanted": False}


@pytest.mark.parametrize(
    ("cause", "about", "remedy"),
    [
        (Cause.OUTAGE, {"failures": 999}, Remedy.RETRY),
        (Cause.MESSAGE_GONE, {}, Remedy.FORGET_MESSAGE),
        (Cause.CHANNEL_GONE, {}, Remedy.REPORT_GONE),
        (Cause.FORBIDDEN, {}, Remedy.PARK),
        (Cause.FORBIDDEN, {"by_token": True}, Remedy.FORGET_TOKEN),
        (Cause.TOKEN_DEAD, {"by_token": True}, Remedy.FORGET_TOKEN),
        (Cause.MESSAGE_GONE, {"by_token": True, "posted": False}, Remedy.FORGET_TOKEN),
        (Cause.NEEDS_NEW_MESSAGE, {}, Remedy.POST_ANEW),
        (Cause.NEEDS_NEW_MESSAGE, {"wanted": False, "failures": 99}, Remedy.RETRY),
        (Cause.NEEDS_NEW_MESSAGE, {"wanted": False, "failures": 99, "final": True}, Remedy.FORGET_MESSAGE),
        (Cause.FORBIDDEN, {"picture_refused": True}, Remedy.DROP_PICTURE),
        (Cause.INVALID, {}, Remedy.SKIP_SCREEN),
        (Cause.INVALID, {"posted": False}, Remedy.PARK),
        (Cause.NEEDS_NEW_MESSAGE, PRIVATE_CARD, Remedy.RETRY),
        (Cause.FORBIDDEN, PRIVATE_CARD, Remedy.PARK),
        (Cause.FORBIDDEN, {"in_dm": True}, Remedy.DO_WITHOUT_DM),
        (Cause.NEEDS_NEW_MESSAGE, {"in_dm": True}, Remedy.POST_ANEW),
        (Cause.NEEDS_NEW_MESSAGE, {"in_dm": True, "holds_card": True}, Remedy.DO_WITHOUT_DM),
        (Cause.FORBIDDEN, {"in_dm": True, "wanted": False}, Remedy.FORGET_MESSAGE),
        (Cause.FORBIDDEN, {"in_dm": True, "wanted": False, "holds_card": True}, Remedy.PARK),
    ],
)
def test_each_failure_has_its_remedy(cause, about, remedy):
    assert remedy_for(FailedWrite(cause, **about)) is remedy


@pytest.mark.parametrize("cause", [c for c in Cause if c not in (Cause.MESSAGE_GONE, Cause.CHANNEL_GONE)])
def test_a_card_in_a_dm_is_not_forgotten_while_it_may_still_stand(cause):
    for wanted in (True, False):
        write = FailedWrite(cause, in_dm=True, holds_card=True, wanted=wanted)
        assert remedy_for(write) is not Remedy.FORGET_MESSAGE
