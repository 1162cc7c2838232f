"""What the glTF specification allows, and common exporters seldom write."""

import json
import re

import numpy as np
import pytest

import otolith as ot
from tests.models import QUAD, QUAD_INDICES, QUAD_UVS, Gltf, one_quad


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
    assert np.array_equal(uvs[maps.emissive_map.uv_set], QUAD_UVS + 1)
    assert maps.occlusion_map is None and "two of its 3 sets" in caplog.text


def test_a_strip_that_draco_compressed_keeps_its_triangles(load):
    draco, model = pytest.importorskip("DracoPy"), Gltf()
    view = model.view(draco.encode(QUAD, QUAD_INDICES.reshape(-1, 3)))
    packed = {"KHR_draco_mesh_compression": {"bufferView": view, "attributes": {"POSITION": 0}}}
    positions = model.add("accessors", componentType=5126, count=4, type="VEC3")
    mesh = model.mesh({"POSITION": positions}, mode=5, extensions=packed)
    model.add("nodes", name="quad", mesh=mesh)
    assert len(load(model).find("quad").mesh.triangles) == 2
