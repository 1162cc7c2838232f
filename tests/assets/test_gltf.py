import gc
import logging

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import otolith as ot
from tests.models import QUAD, QUAD_INDICES, Gltf, one_quad
from tests.pictures import middle, shoot


def test_a_node_tree_keeps_its_names_and_transforms(load):
    model = Gltf()
    turned_and_doubled = [0, 0, -2, 0, 0, 2, 0, 0, 2, 0, 0, 0, 0, 0, -5, 1]
    model.add("nodes", name="child", mesh=model.quad(), translation=[1, 0, 0])
    model.add("nodes", name="parent", children=[0], matrix=turned_and_doubled)
    root = load(model, position=(0, 10, 0))
    assert root.find("child").parent is root.find("parent")
    assert root.find("child").world_position == pytest.approx((0, 10, -7))
    assert np.array(root.bounds) == pytest.approx(np.array([(0, 8, -9), (0, 12, -5)]))


@pytest.mark.opengl
def test_a_texture_is_upright_and_tinted_by_the_linear_base_colour(app, load):
    model = Gltf()
    texture = model.texture([[(255, 0, 0), (0, 255, 0)], [(0, 0, 255), (255, 255, 255)]])
    pbr = {"baseColorTexture": {"index": texture}, "baseColorFactor": [1, 1, 0.2158, 1]}
    material = {"pbrMetallicRoughness": pbr, "extensions": {"KHR_materials_unlit": {}}}
    model.add("nodes", mesh=model.quad(material))
    load(model, position=(0, 1.6, -1))
    left, _ = shoot(app)
    corners = left[[24, 24, 72, 72], [24, 72, 24, 72]]
    assert corners == pytest.approx(
        np.array([(255, 0, 0), (0, 255, 0), (0, 0, 128), (255, 255, 128)]), abs=1
    )


@pytest.mark.opengl
def test_colour_and_unlit_reach_every_part_of_a_model(app, load):
    load(one_quad(), position=(0, 1.6, -1), color="#204080", unlit=True)
    assert middle(shoot(app)[0]) == (0x20, 0x40, 0x80)


@pytest.mark.parametrize("uri", [None, "my%20data.bin", "my data.bin", "sub\\..\\my data.bin"])
def test_json_opens_as_tools_and_editors_save_it(scene, tmp_path, uri):
    model = one_quad()
    (tmp_path / "my data.bin").write_bytes(model.binary)
    path = model.save(tmp_path / "model.gltf", uri)
    path.write_text(path.read_text().replace(", ", ",\r\n"), "utf-8-sig")
    assert scene.load(path).bounds == ((-1, -1, 0), (1, 1, 0))


def test_interleaved_quantised_and_sparse_accessors_are_decoded(load):
    model = Gltf()
    padded = np.c_[QUAD * 127, np.full(4, 99)].astype("i1")
    sparse = {
        "count": 1,
        "indices": {"bufferView": model.view(np.uint8([3])), "componentType": 5121},
        "values": {"bufferView": model.view(np.int8([0, 0, -128]))},
    }
    view = model.view(padded, byteStride=4)
    positions = model.accessor(padded[:, :3], bufferView=view, normalized=True, sparse=sparse)
    model.add("nodes", name="it", mesh=model.quad(POSITION=positions))
    assert load(model).find("it").mesh.positions.tolist() == [*QUAD[:3].tolist(), [0, 0, -1]]


@pytest.mark.parametrize(
    ("mode", "expected"), [(5, [[0, 1, 2], [1, 3, 2]]), (6, [[1, 2, 0], [2, 3, 0]])]
)
def test_strips_and_fans_become_triangles(load, mode, expected):
    model = Gltf()
    model.add("nodes", name="it", mesh=model.mesh({"POSITION": QUAD}, mode=mode))
    assert load(model).find("it").mesh.triangles.tolist() == expected


def test_draco_geometry_is_decoded(load):
    draco = pytest.importorskip("DracoPy")
    model = Gltf(extensionsRequired=["KHR_draco_mesh_compression"])
    view = model.view(draco.encode(QUAD, QUAD_INDICES.reshape(-1, 3)))
    packed = {"KHR_draco_mesh_compression": {"bufferView": view, "attributes": {"POSITION": 0}}}
    positions = model.add("accessors", componentType=5126, count=4, type="VEC3")
    model.add("nodes", mesh=model.mesh({"POSITION": positions}, extensions=packed))
    assert np.array(load(model).bounds) == pytest.approx(
        np.array([(-1, -1, 0), (1, 1, 0)]), abs=1e-3
    )


def test_meshopt_buffers_are_decoded(load):
    meshopt = pytest.importorskip("meshopt")
    model = Gltf(extensionsRequired=["EXT_meshopt_compression"])
    view = model.view(meshopt.encode_gltf_buffer(QUAD, "ATTRIBUTES"))
    fields = model.document["bufferViews"][view]
    packed = {**fields, "count": 4, "byteStride": 12, "mode": "ATTRIBUTES"}
    fields["extensions"] = {"EXT_meshopt_compression": packed}
    model.add("nodes", name="it", mesh=model.quad(POSITION=model.accessor(QUAD, bufferView=view)))
    assert load(model).find("it").mesh.positions.tolist() == QUAD.tolist()


def test_an_optional_extension_is_named_once_and_skipped(load, caplog):
    model = one_quad()
    model.document["extensionsUsed"] = ["ACME_sparkle"]
    with caplog.at_level(logging.WARNING):
        load(model)
    assert caplog.text.count("ACME_sparkle") == 1


def change(kind, index=0, **fields):
    return lambda document: document[kind][index].update(fields)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda document: document.update(extensionsRequired=["ACME_sparkle"]), "ACME_sparkle"),
        (lambda document: document.update(asset={"version": "1.0"}), "only version 2"),
        (
            lambda document: document.update(scenes=[{"nodes": [0]}], nodes=[{"children": [0]}]),
            "ancestor",
        ),
        (change("nodes", mesh=7), "mesh 7"),
        (change("nodes", mesh=-1), "not valid glTF"),
        (change("nodes", rotation=[0, 0, 0, 0]), "rotation of quad"),
        (change("accessors", 1, count=5), "past the end"),
        (change("accessors", 1, count=2**40), "limit"),
        (change("bufferViews", byteLength=10**6), "past the end"),
    ],
)
def test_a_damaged_model_is_refused_with_the_cause_and_adds_nothing(scene, load, damage, cause):
    model = one_quad()
    damage(model.document)
    with pytest.raises(ot.FileError, match=rf"model\.glb.*{cause}"):
        load(model)
    assert len(scene) == 0


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "neither"), (b"\x89PNG\r\n", "neither"), (one_quad().glb()[:-9], "cut short")],
)
def test_a_file_that_is_not_a_whole_model_is_refused(scene, tmp_path, content, cause):
    (tmp_path / "model.glb").write_bytes(content)
    with pytest.raises(ot.FileError, match=cause):
        scene.load(tmp_path / "model.glb")


def test_a_missing_model_is_named(scene):
    with pytest.raises(FileNotFoundError, match=r"nowhere\.glb"):
        scene.load("nowhere.glb")
    assert gc.isenabled()


def test_a_model_reaches_outside_its_folder_only_when_allowed(scene, tmp_path):
    model = one_quad()
    (tmp_path / "inner").mkdir()
    (tmp_path / "data.bin").write_bytes(model.binary)
    path = model.save(tmp_path / "inner/model.gltf", "../data.bin")
    with pytest.raises(ot.FileError, match="outside"):
        scene.load(path)
    assert scene.load(path, root=tmp_path).find("quad").mesh


def test_a_model_never_reaches_the_network(scene, tmp_path):
    with pytest.raises(ot.FileError, match="relative paths"):
        scene.load(one_quad().save(tmp_path / "model.gltf", "http://127.0.0.1:9/data.bin"))


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.tuples(st.floats(0, 0.999), st.sampled_from(b'0129-e."\xff\x00\x7f')), max_size=3)
)
def test_a_model_with_any_bytes_changed_opens_or_is_refused_cleanly(tmp_path, changes):
    model = Gltf()
    pbr = {"baseColorTexture": {"index": model.texture([[0, 255]])}}
    model.add("nodes", mesh=model.quad({"pbrMetallicRoughness": pbr}), scale=[1.5, 100, 1])
    content = bytearray(model.glb())
    for place, value in changes:
        content[int(place * len(content))] = value
    (tmp_path / "model.glb").write_bytes(content)
    scene = ot.Scene()
    try:
        assert np.isfinite(scene.load(tmp_path / "model.glb").bounds).all()
    except ot.FileError:
        assert len(scene) == 0


def test_large_images_decoded_side_by_side_keep_their_places_and_can_be_painted(load):
    model, pictures = Gltf(), np.random.default_rng(0).integers(0, 255, (4, 128, 128, 3), "u1")
    for index, picture in enumerate(pictures):
        glow = {"emissiveTexture": {"index": model.texture(picture)}}
        model.add("nodes", name=str(index), mesh=model.quad(glow))
    root = load(model)
    textures = [root.find(str(index)).material.emissive_map.texture for index in range(4)]
    textures[1].paint(0, 0, [[(1, 2, 3)]])
    pictures[1, 0, 0] = 1, 2, 3
    assert np.array_equal([it.pixels for it in textures], pictures)
    model.document["bufferViews"][model.document["images"][2]["bufferView"]]["byteLength"] = 40_000
    with pytest.raises(ot.FileError, match="image 2 cannot be read"):
        load(model)
