from harness.night import RigNight
from harness.rig import public


async def test_a_wish_to_stop_is_seen_during_the_hourglass(rig):
    night = RigNight(rig, 2)
    await night.begin()
    (thread,) = night.threads()
    await rig.press(night.host, "stop", on=await night.slash(night.host, "stop", thread))
    assert f"<@{night.host.id}> asks for `/pstro stop`" in public(thread).the("ready").text
