import numpy as np
import pytest

import otolith as ot
from tests.models import Gltf
from tests.pictures import eyes, middle

MIXAMO = ("mixamorig:Head", "mixamorig:LeftArm", "mixamorig:LeftForeArm", "mixamorig:LeftHand")


def figure(path, names=MIXAMO, unit=1.0):
    """A red trunk and a green head, facing +Z, with a left arm and an animation that bows."""
    model = Gltf()

    def part(size, color):
        box = ot.box(np.multiply(size, unit))
        paint = {
            "pbrMetallicRoughness": {"baseColorFactor": [*color, 1]},
            "extensions": {"KHR_materials_unlit": {}},
            "doubleSided": True,
        }
        indices = model.accessor(box.triangles.ravel())
        return model.mesh(
            {"POSITION": box.positions}, indices=indices, material=model.add("materials", **paint)
        )

    def node(name, place, *children, **fields):
        place = np.multiply(place, unit).tolist()
        return model.add("nodes", name=name, translation=place, children=children, **fields)

    head = node(
        names[0], (0, 0.5, 0), node("skull", (0, 0.125, 0), mesh=part((0.2, 0.25, 0.2), (0, 1, 0)))
    )
    arm = node(names[1], (0.2, 0.4, 0), node(names[2], (0.3, 0, 0), node(names[3], (0.3, 0, 0))))
    hips = node("hips", (0, 1, 0), head, arm, mesh=part((0.4, 0.8, 0.3), (1, 0, 0)))
    turns = np.float32([ot.Quat(), ot.Quat.from_euler(pitch=40)])
    sampler = {"input": model.accessor(np.float32([0, 1])), "output": model.accessor(turns)}
    channel = {"sampler": 0, "target": {"node": hips, "path": "rotation"}}
    model.add("animations", name="bow", samplers=[sampler], channels=[channel])
    return model.save(path / "figure.glb")


@pytest.mark.parametrize("unit", [1, 100])
@pytest.mark.parametrize(
    "names",
    [
        MIXAMO,
        ("Bip01 Head", "Bip01 L UpperArm", "Bip01 L Forearm", "Bip01 L Hand"),
        ("DEF-head", "upperarm.l", "lowerarm.l", "hand.l"),
    ],
)
def test_the_body_hangs_from_the_eyes_whatever_it_does(app, start, tmp_path, names, unit):
    model = app.scene.load(figure(tmp_path, names, unit))
    app.player.wear(model)
    model.play("bow")
    walker = start()
    walker.device.left.pose = ot.Pose((0.8, 1.2, -0.3))
    for frame in range(69):
        walker.jump(1, 1.5, 0, pitch=-frame, roll=frame / 4)
        assert model.find(names[0]).world_position == pytest.approx((1, 1.4, 0.08), abs=1e-6)
        assert model.rotation.apply((0, 0, 1)) == pytest.approx((0, 0, -1))
        assert model.find(names[3]).world_position == pytest.approx((0.8, 1.2, -0.23), abs=1e-6)
    assert model.find("hips").rotation.euler[1] > 25


@pytest.mark.opengl
def test_the_wearer_sees_a_body_and_no_head_and_a_spectator_sees_it_whole(app, start, tmp_path):
    app.scene.background = "black"
    model = app.scene.load(figure(tmp_path))
    app.scene.add(
        ot.box(0.5), parent=model.find("mixamorig:Head"), position=(0, 0.1, 0.3), name="mask"
    )
    app.player.wear(model)
    walker = start(ot.Headless(ot.Headset.symmetric(90), 64))
    assert not walker.device.screenshot().any()
    walker.jump(0, 1.6, 0, pitch=-80)
    assert middle(eyes(walker.device.screenshot())[0]) == (255, 0, 0)
    assert not walker.device.screenshot()[..., 1].any()
    walker.device.spectator.camera = "third"
    walker.jump(0, 1.6, 0)
    assert (walker.device.screenshot() == (0, 255, 0)).all(axis=2).sum() > 9


def test_taking_it_off_gives_the_model_back_as_it_was(app, start, tmp_path):
    model = app.scene.load(figure(tmp_path), position=(3, 0, 0))
    before, walker = np.array(model.bounds), start()
    app.player.wear(model)
    walker.device.left.pose = ot.Pose((0, 1.2, -0.3))
    walker.wait()
    app.player.wear(None)
    assert np.array(model.bounds) == pytest.approx(before)
    app.player.wear(model)
    model.remove()
    walker.wait()
    assert not any(
        node and node.mesh and "mesh" in node.mesh.name for node in app.scene.table.nodes
    )


def test_an_unknown_head_is_asked_for_by_name(app, tmp_path):
    model = app.scene.load(figure(tmp_path, ("Kopf", "a", "b", "c")), position=(3, 0, 0))
    with pytest.raises(ValueError, match=r"head=.*'Kopf'"):
        app.player.wear(model)
    assert model.position == (3, 0, 0)
    app.player.wear(model, head="Kopf")


def test_a_ghost_acts_while_the_player_stands_still_and_is_then_rejoined(app, start, tmp_path):
    app.player.wear(app.scene.load(figure(tmp_path)))
    walker = start(move="smooth")
    transition = app.player.ghost("bow", to=(3, 0, 0))
    ghost = app._simulation.motion.wardrobe.ghost[0].model
    assert walker.push((0, 1), 1)[-1] == pytest.approx((0, 1.6, 0))
    assert 0.2 < ghost.opacity < 0.7
    assert 2 < ghost.position.x < 3
    assert ghost.find("hips").rotation.euler[1] == pytest.approx(40, abs=1)
    walker.wait(1.5)
    assert (transition.done, ghost.removed) == (True, True)
    assert walker.head == pytest.approx((3, 1.6, 0))
    assert app.player.head.rotation.heading == pytest.approx(-90)


def test_a_ghost_whose_body_is_taken_off_is_over(app, start, tmp_path):
    app.player.wear(app.scene.load(figure(tmp_path)))
    walker = start()
    transition = app.player.ghost(to=(3, 0, 0))
    app.player.wear(None)
    assert (transition.done, walker.head.x) == (True, 3)


def test_a_copy_of_what_is_worn_is_whole(app, start, tmp_path):
    model = app.scene.load(figure(tmp_path))
    plain = model.copy()
    app.player.wear(model)
    start()
    copy = model.copy()
    assert (copy.find(MIXAMO[0]).scale, copy.seen_by) == ((1, 1, 1), plain.seen_by)
