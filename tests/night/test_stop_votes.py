from harness.loopback_scene import public
from harness.night import SceneNight


async def test_a_wish_to_stop_is_seen_during_the_hourglass(scene):
    night = SceneNight(scene, 2)
    await night.begin()
    (thread,) = night.threads()
    await scene.press(night.host, "stop", on=await night.slash(night.host, "stop", thread))
    assert f"<@{night.host.id}> asks for `/pstro stop`" in public(thread).the("card").text
