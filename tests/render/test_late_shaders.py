import time

import pytest

import otolith as ot

pytestmark = pytest.mark.xvfb


def test_in_a_window_another_thread_compiles_it_and_a_mistake_is_still_reported(app, caplog):
    def add(color):
        code = f"void fragment(inout Fragment f) {{ f.color = {color}; }}"
        material = ot.Material(shader=ot.Shader(fragment=code), unlit=True)
        return app.scene.add(ot.box(1), position=(0, 1.6, -2), material=material)

    def colors():
        deadline = time.monotonic() + 60
        while time.monotonic() < deadline:
            app.step()
            yield tuple(device.screenshot()[32, 32])

    with app.start(ot.Desktop(size=(64, 64), samples=1)) as device:
        node = add("vec3(1, 0, 0)")
        assert next(colors()) == (255, 255, 255)  # the material without its code
        assert (255, 0, 0) in colors()
        node.remove()
        add("sparkle")
        with pytest.raises(ValueError, match="sparkle"):
            list(colors())
        assert next(colors()) == (255, 255, 255)
    assert "mid-session" not in caplog.text
