import math

import numpy as np
import pytest
from PIL import Image

import otolith as ot

TRIANGLE = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]


@pytest.mark.parametrize(
    ("mesh", "size", "volume"),
    [
        (ot.box((1, 2, 3)), (1, 2, 3), 6),
        (ot.sphere(2, segments=128), (4, 4, 4), 32 / 3 * math.pi),
        (ot.cylinder(1, 3, segments=128), (2, 3, 2), 3 * math.pi),
        (ot.cone(1, 3, segments=128), (2, 3, 2), math.pi),
        (ot.capsule(1, 5, segments=128), (2, 5, 2), (3 + 4 / 3) * math.pi),
    ],
    ids=repr,
)
def test_a_primitive_is_centred_closed_and_faces_outward(mesh, size, volume):
    assert np.array(mesh.bounds) == pytest.approx(np.outer([-0.5, 0.5], size))
    a, b, c = mesh.positions[mesh.triangles].transpose(1, 0, 2)
    assert np.sum(a * np.cross(b, c)) / 6 == pytest.approx(volume, rel=2e-3)
    assert (np.sum(np.cross(b - a, c - a) * mesh.normals[mesh.triangles[:, 0]], axis=1) > 0).all()


def test_a_plane_faces_up_and_its_normals_follow_its_heights():
    mesh = ot.plane((4, 2), segments=3)
    assert mesh.bounds == ((-2, 0, -1), (2, 0, 1))
    assert mesh.normals == pytest.approx(np.tile((0, 1, 0), (16, 1)))
    x, _, z = mesh.positions.T
    mesh.positions = np.c_[x, x, z]
    assert mesh.normals == pytest.approx(np.tile((-(0.5**0.5), 0.5**0.5, 0), (16, 1)))


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: ot.Mesh(TRIANGLE, [(0, 1, 3)]), "vertex 3"),
        (lambda: ot.Mesh(TRIANGLE, [(0, 1, -1)]), "vertex -1"),
        (lambda: ot.Mesh(TRIANGLE, [(0.0, 1.0, 2.0)]), "integers"),
        (lambda: ot.Mesh([(0, 0), (1, 0), (0, 1)], [(0, 1, 2)]), r"\(n, 3\)"),
        (lambda: ot.Mesh([*TRIANGLE, (0, math.nan, 0)], [(0, 1, 2)]), r"positions\[3\]"),
        (lambda: ot.Mesh(TRIANGLE, [(0, 1, 2)], [(0, 0, 1)]), "normals"),
        (lambda: ot.points(TRIANGLE, colors=[(255.0, 0, 0)] * 3), "0 to 1"),
        (lambda: ot.box(-1), "above zero"),
        (lambda: ot.capsule(1, 1), "both ends"),
        (lambda: ot.Texture(np.full((2, 2), 2.0)), "0 to 1"),
        (lambda: ot.Texture(np.zeros((2, 2, 2))), "shape"),
        (lambda: ot.Material("no such colour"), "CSS name"),
    ],
)
def test_bad_data_is_refused_with_the_cause(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()


def test_a_refused_update_changes_nothing():
    mesh = ot.box(1)
    with pytest.raises(ValueError, match="vertex"):
        mesh.positions = TRIANGLE
    assert len(mesh.positions) == 24


def test_a_mesh_keeps_its_own_copy_and_cannot_be_written_unseen():
    source = np.array(TRIANGLE, np.float32)
    mesh = ot.Mesh(source, [(0, 1, 2)])
    source[0] = 9
    assert mesh.positions[0].tolist() == [0, 0, 0]
    with pytest.raises(ValueError, match="read-only"):
        mesh.positions[0] = 9


@pytest.mark.parametrize(
    "image",
    [
        Image.new("L", (2, 2), 128),
        Image.new("I;16", (2, 2), 128 * 256),
        Image.new("RGBA", (2, 2), (128, 128, 128, 255)),
        Image.new("RGB", (2, 2), (128, 128, 128)).quantize(),
    ],
    ids=lambda image: image.mode,
)
def test_an_image_gives_the_same_pixels_however_it_was_saved(image, tmp_path):
    image.save(tmp_path / "grey.png")
    assert ot.Texture(tmp_path / "grey.png").pixels.tolist() == [[[128] * 3] * 2] * 2


def test_a_photo_is_turned_as_its_camera_says(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.new("RGB", (4, 2)).save(tmp_path / "photo.jpg", exif=exif)
    assert ot.Texture(tmp_path / "photo.jpg").pixels.shape == (4, 2, 3)


def test_a_file_that_is_no_image_is_named(tmp_path):
    (tmp_path / "notes.png").write_text("hello")
    with pytest.raises(ot.FileError, match=r"notes\.png is not"):
        ot.Texture(tmp_path / "notes.png")


@pytest.mark.parametrize("size", [1e-12, 1, 1e12])
def test_smooth_normals_are_the_mean_of_the_faces_by_area_at_any_size(size):
    random = np.random.default_rng(0)
    points, triangles = random.normal(size=(41, 3)), random.integers(0, 40, (300, 3))
    a, b, c = points[triangles].swapaxes(0, 1)
    sums = np.zeros_like(points)
    np.add.at(sums, triangles, np.cross(b - a, c - a)[:, None])
    sums[40] = 0, 1, 0  # which no triangle uses
    expected = sums / np.linalg.norm(sums, axis=1, keepdims=True)
    assert ot.Mesh(points * size, triangles).normals == pytest.approx(expected, abs=1e-4)
