import moderngl
import numpy as np
import pytest
from numba.core import event

import otolith as ot
from otolith.render.programs import Programs
from tests.models import animated, skinned
from tests.pictures import AHEAD, FACING, eyes, linear, middle, shoot

pytestmark = pytest.mark.opengl


def test_a_new_scene_is_lit_under_a_blue_sky(app):
    app.scene.add(ot.box(1), position=AHEAD)
    left, _ = shoot(app)
    assert min(middle(left)) > 150
    assert left[0, 48, 2] > left[0, 48, 0] + 50


def test_unlit_colours_are_exact(scene, look):
    node = scene.add(ot.box(1), position=AHEAD, unlit=True)
    for value in 0, 1, 10, 128, 254, 255:
        node.color = (value / 255, 0.5 + 0.5 / 255, 1)
        assert middle(look()) == (value, 128, 255)


def test_light_adds_up_in_linear_values(scene, look):
    scene.sky.intensity, scene.sun.color = 0, "white"
    scene.add(ot.box(1), position=AHEAD, material=ot.Material("grey", roughness=1))
    scene.sun.direction = (0, 0, 1)
    head_on = middle(look())[0]
    scene.sun.direction = (3**0.5, 0, 1)
    assert linear(middle(look())[0]) / linear(head_on) == pytest.approx(0.5, abs=0.03)


def test_multisampling_smooths_edges(app):
    app.scene.background = "black"
    app.scene.add(ot.box(1), position=AHEAD, unlit=True).rotate(roll=20)
    assert len(np.unique(shoot(app, samples=1)[0])) == 2
    assert len(np.unique(shoot(app, samples=4)[0])) == 5


def test_fog_hides_95_percent_at_its_distance(scene, look):
    scene.add(ot.box((9, 9, 0.01)), position=(0, 1.6, -10), unlit=True)
    scene.fog.distance = 10
    assert linear(middle(look())[0]) == pytest.approx(0.05, abs=0.003)


def test_the_sun_casts_a_shadow_from_something_out_of_view(scene, look):
    scene.sun.direction = (0, 0.01, 1)
    scene.add(ot.box((9, 9, 0.1)), position=AHEAD)
    blocker = scene.add(ot.box(1), position=(0, 1.6, 8))
    shaded = look()
    assert middle(shaded)[0] < shaded[48, 8, 0] - 50
    blocker.casts_shadow = False
    assert middle(look())[0] > middle(shaded)[0] + 50
    blocker.casts_shadow, scene.sun.shadows = True, False
    assert middle(look())[0] > middle(shaded)[0] + 50


def test_a_surface_does_not_shadow_itself(scene, look):
    scene.add(ot.plane(80))
    for direction in (0, 1, 0), (1, 0.3, 0.2), (-0.4, 0.15, -1):
        scene.sun.direction, scene.sun.shadows = direction, True
        shadowed = look()
        scene.sun.shadows = False
        assert np.abs(shadowed - look()).max() <= 1


def test_transparent_nodes_blend_from_back_to_front(scene, look):
    pane = ot.plane(1)
    near = scene.add(
        pane, position=(0, 1.6, -1), rotation=FACING, color="red", unlit=True, opacity=0.5
    )
    scene.add(pane, position=AHEAD, rotation=FACING, color="blue", unlit=True, opacity=0.5)
    assert middle(look()) == pytest.approx((188, 0, 137), abs=1)
    near.position = (0, 1.6, -3)
    assert middle(look()) == pytest.approx((137, 0, 188), abs=1)


def test_the_members_of_a_transparent_batch_blend_from_back_to_front(scene, look):
    places, turn = [(0, 1.6, -1), AHEAD], FACING
    panes = scene.add_many(
        ot.plane(1), places, rotations=turn, colors=["red", "blue"], unlit=True, opacity=0.5
    )
    assert middle(look()) == pytest.approx((188, 0, 137), abs=1)
    panes.positions[0, 2] = -3
    assert middle(look()) == pytest.approx((137, 0, 188), abs=1)


def test_an_overlay_shows_through_walls_and_fog(scene, look):
    scene.fog.distance = 1
    scene.add(ot.box(1), position=AHEAD)
    group = scene.add(position=(0, 1.6, -9), overlay=True)
    scene.add(ot.box(1), color="lime", unlit=True, parent=group)
    assert middle(look()) == (0, 255, 0)


def test_hiding_removing_and_adding_show_on_the_next_frame(scene, look):
    group = scene.add(position=AHEAD)
    scene.add(ot.box(1), color="red", unlit=True, parent=group)
    assert middle(look()) == (255, 0, 0)
    group.visible = False
    assert not look().any()
    group.remove()
    scene.add(ot.sphere(0.5), position=AHEAD, color="blue", unlit=True)
    assert middle(look()) == (0, 0, 255)


def test_a_mirrored_node_shows_its_outside(scene, look):
    node = scene.add(ot.sphere(0.5), position=AHEAD)
    plain = look()
    node.scale = (-1, 1, 1)
    assert np.abs(look() - plain).mean() < 0.1


def test_the_back_of_a_sheet_shows_only_when_it_is_double_sided(scene, look):
    sheet = scene.add(ot.plane(1), position=AHEAD, rotation=FACING.inverse())
    assert not look().any()
    sheet.material = ot.Material(double_sided=True)
    assert min(middle(look())) > 150


def test_a_texture_and_a_mesh_can_change_on_every_frame(scene, look):
    texture, mesh = ot.Texture(np.zeros((2, 2))), ot.plane(1)
    scene.add(mesh, position=AHEAD, rotation=FACING, texture=texture, unlit=True)
    for side, value in (2, 40), (3, 90), (3, 200):
        texture.pixels = np.full((side, side, 3), value, np.uint8)
        assert middle(look()) == (value,) * 3
    mesh.positions = mesh.positions + np.float32([100, 0, 0])
    assert not look().any()
    mesh.update(
        [(-1, 0, 1), (1, 0, 1), (0, 0, -1)], [(0, 1, 2)], uvs=np.zeros((3, 2)), colors="red"
    )
    assert middle(look()) == (200, 0, 0)


def test_a_mask_cuts_holes_and_an_alpha_channel_blends(scene, look):
    pixels = np.uint8([[(255, 255, 255, 64)]])
    node = scene.add(ot.plane(1), position=AHEAD, rotation=FACING, texture=pixels, unlit=True)
    assert middle(look())[0] == pytest.approx(137, abs=1)
    node.material = ot.Material(texture=pixels, alpha="mask")
    assert not look().any()


@pytest.mark.parametrize("size", [1, 30])
def test_a_distance_field_has_an_edge_one_pixel_wide_at_any_size(scene, look, size):
    field = np.ones((1, 16, 4))
    field[..., 3] = np.linspace(0.9, 0.1, 16)
    material = ot.Material("red", texture=field, alpha="distance", unlit=True)
    scene.add(ot.plane(size), position=(-0.022, 1.6, -1), rotation=FACING, material=material)
    row = look()[48, 36:60]
    assert (row[:11] == (255, 0, 0)).all()
    assert not row[13:].any()
    assert ((row[:, 0] > 0) & (row[:, 0] < 255)).sum() == 1


def test_strokes_thinner_than_a_pixel_stay_visible_in_a_distance_field(scene, look):
    field = np.ones((420, 420, 4))
    field[..., 3] = np.resize([0, 0.2, 0.4, 0.6, 0.6, 0.4, 0.2], 420)  # 2 in 7 are inside
    material = ot.Material(texture=field, alpha="distance", unlit=True)
    scene.add(ot.plane(2), position=(0, 1.6, -1), rotation=FACING, material=material)
    assert linear(look()[48, 8:88, 0]).mean() == pytest.approx(2 / 7, abs=0.06)


def test_painting_changes_a_rectangle_and_uploads_no_more(scene, look, monkeypatch):
    texture = ot.Texture(np.zeros((8, 8, 4)), smooth=False)
    scene.add(ot.plane(2), position=(0, 1.6, -1), rotation=FACING, texture=texture, unlit=True)
    look()
    sizes, write = [], moderngl.Texture.write
    monkeypatch.setattr(
        moderngl.Texture, "write", lambda *given: (sizes.append(given[1].size), write(*given))
    )
    texture.paint(5, 1, np.ones((2, 3)))
    texture.paint(0, 7, np.uint8([[(255, 0, 0, 255)]]))
    assert (look()[6::12, 6::12] == texture.pixels[..., :3]).all()
    assert (texture.pixels[..., 3] > 0).sum() == 7
    assert sizes == [24, 4]
    with pytest.raises(ValueError, match="do not fit"):
        texture.paint(6, 0, np.ones((2, 3)))


def test_a_reshaped_mesh_is_drawn_and_culled_as_it_now_is(scene, look):
    mesh = ot.Mesh([(50, 0, 0), (51, 0, 0), (50, 1, 0)], [(0, 1, 2)])
    scene.add(mesh, position=AHEAD, unlit=True)
    assert not look().any()
    mesh.update([(-1, 1, 0), (-1, -1, 0), (1, -1, 0), (1, 1, 0)], [(0, 1, 2), (0, 2, 3)])
    assert look().all(axis=2).sum() == 48 * 48


def test_dots_have_their_size_in_metres_and_lines_are_drawn(scene, look):
    dots = scene.add(ot.points([AHEAD], size=0.5, colors="red"))
    assert (look()[..., 0] == 255).sum() == pytest.approx(np.pi * 6**2, rel=0.1)
    dots.mesh = ot.lines([[(-9, 1.61, -2), (9, 1.61, -2)]], colors="lime")
    assert (look()[..., 1] == 255).sum() == 96


def test_a_batch_looks_the_same_as_its_members_would(scene, look):
    random = np.random.default_rng(0)
    places, colors = random.uniform(-3, 3, (60, 3)), random.random((60, 3))
    turns, sizes = random.normal(size=(60, 4)), random.uniform(0.5, 2, (60, 3))
    mesh, group = ot.cone(0.2, 0.4), scene.add(position=AHEAD, scale=0.7).rotate(30, 10)
    batch = scene.add_many(mesh, 0 * places, parent=group)
    look()
    batch.positions[:], batch.rotations[:], batch.scales[:], batch.colors[:] = (
        places,
        turns,
        sizes,
        colors,
    )
    together = look()
    batch.remove()
    for place, turn, size, color in zip(places, turns, sizes, colors, strict=True):
        scene.add(mesh, position=place, rotation=turn, scale=size, color=color, parent=group)
    assert together.any(axis=2).mean() > 0.03
    assert np.abs(look() - together).mean() < 0.05


def test_a_batch_can_be_empty_and_grow_past_any_chunk(scene, look):
    batch = scene.add_many(ot.box(0.5), [], unlit=True)
    assert not look().any()
    batch.positions = [(0, 0, 50)] * 5000 + [AHEAD]
    assert middle(look()) == (255, 255, 255)


def test_nothing_is_compiled_once_the_session_has_started(scene, look, monkeypatch, tmp_path):
    monkeypatch.setattr(Programs, "link", lambda *_, **__: pytest.fail("a shader was compiled"))
    with event.install_recorder("numba:compiler_lock") as recorder:
        scene.add(ot.sphere(1), position=AHEAD, texture=np.ones((2, 2, 4))).world_position  # noqa: B018
        scene.add_many(ot.box(1), [AHEAD], rotations=(0, 1, 0, 0), scales=2, colors="red")
        scene.add(ot.points([AHEAD]))
        model = animated("scale", [(1, 1, 1), (2, 2, 2)], model=skinned())
        scene.load(model.save(tmp_path / "model.glb"), position=AHEAD).play()
        scene.add_many(ot.box(1), [AHEAD, AHEAD], opacity=0.5)
        scene.add_light(cone=40)
        scene.sky.panorama, scene.effects.underwater = np.ones((2, 4, 3)), 1
        scene.effects.flash()
        assert look().any()
    assert not recorder.buffer


def test_the_general_shader_draws_what_a_special_one_does(app):
    with app.start(ot.Headless(ot.Headset.symmetric(90), 96, samples=1)) as device:
        noise = np.random.default_rng(0).random((4, 4, 3))
        material = ot.Material(texture=noise, normal_map=noise, emissive="grey", emissive_map=noise)
        app.scene.add_many(ot.sphere(0.8), [AHEAD], colors="orange", scales=1.1, material=material)
        app.step()
        general = eyes(device.screenshot())
    assert np.abs(np.subtract(general, shoot(app))).max() <= 1


def test_what_is_removed_leaves_nothing_on_the_gpu(app):
    with app.start(ot.Headless(eye_size=8)) as device:
        app.step()
        uploads = device._display.renderer._stage._catalogue._uploads
        before = len(uploads)
        for _ in range(20):
            app.scene.add(ot.box(1), texture=np.ones((2, 2)))
            app.scene.add_many(ot.box(1), [AHEAD], colors="red")
            app.step()
            assert len(uploads) == before + 4
            app.scene.clear()
        app.step()
        assert len(uploads) == before


def test_a_batch_of_loose_triangles_looks_like_a_node_as_they_part_and_grow(app, look):
    """Corners that are alike are drawn as one, but only for as long as they are alike."""
    corners = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, -1, 0), (1, 1, 0), (-1, 1, 0)])
    parted = corners + np.repeat([(0.3, 0, 0), (-0.3, 0, 0)], 3, axis=0)
    mesh, place = ot.Mesh(corners, [(0, 1, 2), (3, 4, 5)]), (0, 1.6, -2)
    node, batch = app.scene.add(mesh, position=place), app.scene.add_many(mesh, [place])
    pictures = []
    for positions in corners, parted, corners, np.r_[parted, np.zeros((2000, 3))]:
        mesh.positions = positions
        for shown in node, batch:
            node.visible, batch.visible = shown is node, shown is batch
            pictures.append(look())
        assert (pictures[-1] == pictures[-2]).all()
    assert (pictures[0] != pictures[2]).any()
