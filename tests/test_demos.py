from typing import get_args

import numpy as np
import pytest

import otolith as ot
from otolith import demos
from otolith.cli import main
from tests.walker import Walker


@pytest.mark.opengl
@pytest.mark.parametrize("name", get_args(demos.Name))
def test_a_demo_starts_at_rest_and_fills_the_view(name):
    app = demos.build(name)
    with app.start(ot.Headless(eye_size=64, render="on demand")) as device:
        Walker(app, device).wait(1)
        assert app.player.head.position == pytest.approx((0, 1.6, 0), abs=1e-6)
        assert len(np.unique(device.screenshot().reshape(-1, 3) // 16, axis=0)) > 100


def test_the_comfort_course_can_be_walked():
    app = demos.build("comfort")
    app.comfort.move = "smooth"
    with app.start(ot.Headless(render=False)) as device:
        walker = Walker(app, device)
        assert walker.push((0, 1), 6)[-1] == pytest.approx((0, 3.4, -8.4), abs=0.01)
        app.player.teleport((-2.9, 0, -2))
        assert walker.push((0, 1), 3)[-1] == pytest.approx((-2.9, 1.6, -6.2), abs=0.01)
        app.player.teleport((5, 0, 0))
        assert walker.push((0, 1), 3)[-1, 2] > -1.5
        walker.go(0, 1, 0)
        assert walker.push((0, 1), 3)[-1, 2] < -4
        app.player.ride(app.scene.find("cart"))
        walker.wait(1)
        assert not app.player.velocity.length
        walker.device.left.stick = 0, 1
        walker.wait(1)
        assert app.player.velocity.length == pytest.approx(2, rel=0.05)


def test_the_dolphins_replay_exactly_and_leave_the_player_where_they_stand(tmp_path, capsys):
    file = str(tmp_path / "dive.sqlite")
    main(["demo", "dolphins", "--device", "headless", "--frames", "900", "--record", file])
    main(["replay", file, "--check"])
    assert "900" in capsys.readouterr().out
    places = ot.Recording(file).frames[["head_x", "head_y", "head_z"]].to_numpy()
    assert np.abs(places - (0, 1.6, 0)).max() < 1e-6
