"""What the glTF specification allows, and common exporters seldom write."""

import base64
import io
import json
import re
import sys
from urllib.parse import quote

import numpy as np
import pytest
from PIL import Image

import otolith as ot
from tests.models import QUAD, QUAD_INDICES, QUAD_UVS, Gltf, one_quad, skinned


def test_an_integer_may_have_a_point_or_an_exponent_but_no_fraction(scene, tmp_path):
    path = one_quad().save(tmp_path / "quad.gltf")
    plain = path.read_text()
    path.write_text(re.sub(r'(": \d+)([,}])', r"\1.0\2", plain).replace("5126.0", "5.126e3"))
    assert json.loads(path.read_text()) == json.loads(plain) and "4.0" in path.read_text()
    assert scene.load(path).find("quad").mesh.positions.tolist() == QUAD.tolist()
    path.write_text(plain.replace('"count": 4', '"count": 4.5'))
    with pytest.raises(ot.FileError, match=r"Expected `int`, got `float`.*count"):
        scene.load(path)


def test_a_later_version_is_read_unless_it_says_that_it_cannot_be(load):
    model = one_quad()
    model.document["asset"] = {"version": "2.1", "minVersion": "2.0"}
    assert load(model).find("quad").mesh
    model.document["asset"]["minVersion"] = "2.1"
    with pytest.raises(ot.FileError, match=r"needs glTF 2\.1"):
        load(model)


def test_each_map_reads_its_own_set_of_uvs_whatever_its_number(load, caplog):
    model = Gltf()
    index = model.texture([[(255, 0, 0)]])
    material = {
        "pbrMetallicRoughness": {"baseColorTexture": {"index": index, "texCoord": 3}},
        "emissiveTexture": {"index": index, "texCoord": 1},
        "occlusionTexture": {"index": index, "texCoord": 2},
    }
    sets = {f"TEXCOORD_{number}": QUAD_UVS + number for number in range(4)}
    model.add("nodes", name="quad", mesh=model.quad(material, **sets))
    node = load(model).find("quad")
    uvs, maps = (node.mesh.uvs, node.mesh.arrays["second_uvs"]), node.material
    assert np.array_equal(uvs[maps.texture.uv_set], QUAD_UVS + 3)
    assert np.array_equal(uvs[maps.occlusion_map.uv_set], QUAD_UVS + 2)
    assert maps.emissive_map is None and "two of its 3 sets" in caplog.text


def test_a_strip_that_draco_compressed_keeps_its_triangles(load):
    draco, model = pytest.importorskip("DracoPy"), Gltf()
    view = model.view(draco.encode(QUAD, QUAD_INDICES.reshape(-1, 3)))
    packed = {"KHR_draco_mesh_compression": {"bufferView": view, "attributes": {"POSITION": 0}}}
    positions = model.add("accessors", componentType=5126, count=4, type="VEC3")
    mesh = model.mesh({"POSITION": positions}, mode=5, extensions=packed)
    model.add("nodes", name="quad", mesh=mesh)
    assert len(load(model).find("quad").mesh.triangles) == 2


@pytest.mark.parametrize("form", ["percent", "escaped base64", "padded path"])
def test_a_buffer_is_found_at_any_form_of_uri(scene, tmp_path, form):
    model = one_quad()
    model.view(b"\xff" * 7)  # which has slashes in base64
    (tmp_path / "a b.bin").write_bytes(content := bytes(model.binary))
    encoded = quote(base64.b64encode(content), safe="")
    uri = {
        "percent": f"data:application/gltf-buffer,{quote(content)}",
        "escaped base64": f"DATA:application/gltf-buffer;base64,{encoded}",
        "padded path": " a%20b\t.bin\r\n",
    }[form]
    path = model.save(tmp_path / "quad.gltf", uri)
    assert scene.load(path).find("quad").mesh.positions.tolist() == QUAD.tolist()


def test_only_the_first_buffer_is_the_binary_chunk(scene, tmp_path):
    model = one_quad()
    model.document["bufferViews"][0]["buffer"] = 1
    buffers = [{"byteLength": len(model.binary)}] * 2
    (tmp_path / "quad.glb").write_bytes(model.glb(buffers))
    with pytest.raises(ot.FileError, match="buffer 1 is cut short"):
        scene.load(tmp_path / "quad.glb")


def test_what_only_an_extension_uses_may_be_of_any_type(load):
    model = one_quad()
    model.add("accessors", componentType=5130, count=1, type="SCALAR")
    assert load(model).find("quad").mesh
    model.document["accessors"][1]["componentType"] = 5130
    with pytest.raises(ot.FileError, match=r"accessor 1 is not valid glTF.*5130"):
        load(model)


def test_version_one_is_named_though_its_lists_are_of_another_kind(load):
    with pytest.raises(ot.FileError, match="only version 2"):
        load(Gltf(asset={"version": "1.0"}, nodes={"root": {}}))


def test_inverse_bind_matrices_past_the_last_joint_are_not_looked_at(load):
    model, binds = skinned(), np.float32([np.eye(4), np.eye(4), np.full((4, 4), np.nan)])
    model.document["skins"][0]["inverseBindMatrices"] = model.accessor(binds)
    assert np.array_equal(load(model).skins[0].inverse_binds, binds[:2])


def test_lines_show_the_sum_of_their_base_colour_and_their_emission(load):
    model, black = Gltf(), {"baseColorFactor": [0, 0, 0, 1]}
    material = model.add("materials", pbrMetallicRoughness=black, emissiveFactor=[1, 0, 0])
    for name, mode in ("lines", 1), ("strip", 5):
        model.add(
            "nodes", name=name, mesh=model.mesh({"POSITION": QUAD}, mode=mode, material=material)
        )
    loaded = load(model)
    assert loaded.find("lines").material.color == pytest.approx((1, 0, 0))
    assert loaded.find("strip").material.color == (0, 0, 0)


@pytest.mark.parametrize("package", ["DracoPy", "meshopt"])
def test_an_uncompressed_fallback_needs_no_extra_package(scene, tmp_path, monkeypatch, package):
    monkeypatch.setitem(sys.modules, package, None)
    model = one_quad()
    document, junk = model.document, model.view(b"junk")
    if package == "DracoPy":
        packed = {"KHR_draco_mesh_compression": {"bufferView": junk, "attributes": {"POSITION": 0}}}
        document["meshes"][0]["primitives"][0]["extensions"] = packed
    else:
        packed = {
            **document["bufferViews"][junk],
            "count": 4,
            "byteStride": 12,
            "mode": "ATTRIBUTES",
        }
        document["bufferViews"][1]["extensions"] = {"EXT_meshopt_compression": packed}
    loaded = scene.load(model.save(tmp_path / "quad.gltf"))
    assert loaded.find("quad").mesh.positions.tolist() == QUAD.tolist()


@pytest.mark.parametrize(
    ("pixels", "options", "expected"),
    [
        (np.uint8([[(1, 2, 3), (4, 5, 6)]]), {}, [[1, 2, 3], [4, 5, 6]]),
        (np.uint8([[(1, 2, 3, 255), (4, 5, 6, 255)]]), {}, [[1, 2, 3], [4, 5, 6]]),
        (np.uint8([[(1, 2, 3, 0), (4, 5, 6, 9)]]), {}, [[1, 2, 3, 0], [4, 5, 6, 9]]),
        (
            np.uint8([[(1, 2, 3), (4, 5, 6)]]),
            {"transparency": (1, 2, 3)},
            [[1, 2, 3, 0], [4, 5, 6, 255]],
        ),
        (np.uint8([[(1, 0), (4, 9)]]), {}, [[1, 1, 1, 0], [4, 4, 4, 9]]),
        (np.uint16([[256, 1024]]), {}, [[1, 1, 1], [4, 4, 4]]),
        (np.uint16([[256, 257]]), {"transparency": 256}, [[1, 1, 1, 0], [1, 1, 1, 255]]),
    ],
)
def test_a_png_has_the_channels_that_the_specification_gives_it(load, pixels, options, expected):
    model, file = one_quad({"emissiveTexture": {"index": 0}}), io.BytesIO()
    Image.fromarray(pixels).save(file, "PNG", **options)
    model.add("textures", source=model.add("images", bufferView=model.view(file.getvalue())))
    assert load(model).find("quad").material.emissive_map.texture.pixels.tolist() == [expected]
    model.document["bufferViews"][-1]["byteLength"] = file.getvalue().index(b"IDAT") + 7
    with pytest.raises(ot.FileError, match="image 0 cannot be read"):
        load(model)


@pytest.mark.parametrize(("bone", "eyes"), [(0, (0, 0.5, 0)), (1, None)])
def test_vrm_0_eyes_count_only_when_they_are_measured_from_the_head(load, bone, eyes):
    model, first_person = skinned(), {"firstPersonBone": bone, "firstPersonBoneOffset": {"y": 0.5}}
    humanoid = {"humanBones": [{"bone": "head", "node": 0}]}
    model.document["extensions"] = {"VRM": {"humanoid": humanoid, "firstPerson": first_person}}
    assert load(model).humanoid.eyes == eyes
