from pathlib import Path

import matplotlib
import numpy as np
import pytest

import otolith as ot
from tests.pictures import shoot

DEJAVU = Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSerif.ttf")


def ink(app, size=200):
    app.scene.background = "black"
    return shoot(app, size=size)[0][..., 0] / 255


@pytest.mark.opengl
@pytest.mark.parametrize("distance", [1, 30])
def test_text_in_degrees_looks_as_large_from_any_distance(app, distance):
    app.ui.text("H", degrees=20, position=(0, 1.6, -distance))
    rows = np.flatnonzero(ink(app).max(axis=1) > 0.7)
    assert len(rows) == pytest.approx(0.69 * 200 * np.tan(np.radians(10)), abs=1.5)


@pytest.mark.opengl
def test_a_letter_that_fills_the_view_has_edges_a_pixel_wide(app):
    app.ui.text("I", size=2, position=(0, 1.6, -1))
    row = ink(app, 400)[200]
    assert (row == 1).sum() > 30
    assert ((row > 0) & (row < 1)).sum() <= 2


@pytest.mark.opengl
def test_a_missing_glyph_shows_a_hollow_box(app):
    app.ui.text("\U0010ffff", size=1, position=(0, 1.6, -1))
    picture = ink(app) > 0.7
    rows, columns = np.nonzero(picture)
    assert picture[rows.min() + 1, columns.min() : columns.max()].all()
    assert picture[rows.min() : rows.max(), columns.min() + 1].all()
    assert not picture[int(rows.mean()), int(columns.mean())]


@pytest.mark.parametrize("text", ["Größe", "Ωμέγα", "Привет", "שלום", "مرحبا", "नमस्ते", "→✓∑"])
def test_many_scripts_have_glyphs_of_their_own(app, text):
    def glyphs(text):
        return {tuple(uv) for uv in app.ui.text(text).mesh.uvs[::4].tolist()}

    assert len(glyphs(text)) >= 3
    assert not glyphs(text) & glyphs("\U0010ffff\u25cc")


def as_shown(app, text, **options):
    """Its lines, each from left to right and without spaces, read back from the mesh."""
    known = {*text, "(", ")"} - set(" \r\n")
    mesh = app.ui.text(text, size=1, align="left", **options).mesh
    singles = {it: app.ui.text(it, size=1).mesh for it in known}
    letters = {tuple(it.uvs[0]): (name, it.positions[0, 1]) for name, it in singles.items()}
    lines = {}
    for x, y, uv in sorted(zip(*mesh.positions[::4, :2].T, map(tuple, mesh.uvs[::4]), strict=True)):
        name, top = letters[uv]
        lines.setdefault(round(float(top - y), 2), []).append((x, name))
    return ["".join(name for _, name in lines[it]) for it in sorted(lines)]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("go אב גד 12 now", "go12דגבאnow"),
        ("אב abc dez גד", "דגabcdezבא"),
        ("אב (12) גד", "דג(12)בא"),
    ],
)
def test_words_of_both_directions_are_put_in_reading_order(app, text, shown):
    assert as_shown(app, text) == [shown]


@pytest.mark.parametrize(
    ("text", "width", "shown"),
    [
        ("one two ten", 4, ["onetwo", "ten"]),
        ("one\r\ntwo\n", 9, ["one", "two"]),
        ("well-known", 4, ["well-", "known"]),
        ("well-known אב", 4.5, ["well-", "knownבא"]),
        ("was -1234", 3, ["was", "-1234"]),
        ("a xxxxxxx", 2.1, ["a", "xxxx", "xxx"]),
        ("xx", 0.01, ["x", "x"]),
        ("אב גד הז", 2.6, ["דגבא", "זה"]),
    ],
)
def test_lines_break_between_words_or_else_between_letters(app, text, width, shown):
    assert as_shown(app, text, width=width) == shown


def test_a_changing_number_holds_still(app):
    assert len({app.ui.text(f"{it} m").extent for it in ("1.11", "7.47", "0.80")}) == 1


def test_the_mesh_is_what_a_checked_one_would_be(app):
    mesh = app.ui.text("Größe\njump").mesh
    checked = ot.Mesh(mesh.positions, mesh.triangles, uvs=mesh.uvs)
    assert len(mesh.triangles) == 2 * 9
    assert np.allclose(mesh.bounds, checked.bounds)
    assert np.array_equal(mesh.normals, checked.normals)


def test_apps_share_the_common_glyphs_and_cannot_change_each_others(app):
    def pixels(text):
        return text.material.texture.texture.pixels

    first, other = app.ui.text("The office’s 12 keys"), ot.App()  # noqa: RUF001
    assert np.shares_memory(pixels(first), pixels(other.ui.text("Hello")))
    before = pixels(first).copy()
    uvs = ot.App().ui.text("ψω").mesh.uvs
    other.ui.text("Ωψ").material.texture.texture.paint(0, 0, np.zeros((99, 99), np.uint8))
    assert np.array_equal(pixels(first), before)
    assert np.array_equal(pixels(ot.App().ui.text("Hi")), before)
    assert np.array_equal(app.ui.text("ψω").mesh.uvs, uvs)


@pytest.mark.parametrize("text", ["one two three four five six seven", "x" * 60, "中" * 30])
def test_text_wraps_within_its_width_and_loses_no_letter(app, text):
    node = app.ui.text(text, size=0.1, width=0.6, align="left")
    width, height = node.extent
    assert 0.4 < width <= 0.6
    assert height >= 0.39
    assert len(node.mesh.positions) == len(app.ui.text(text).mesh.positions)


def test_text_can_change_to_anything_and_back(app):
    node = app.ui.text("start")
    before = node.mesh.positions
    for value in "", "\n\n", " \t", 3.5, "\x00\ud800", "start":
        node.text = value
    assert np.array_equal(node.mesh.positions, before)
    with pytest.raises(ValueError, match="20000"):
        node.text = "x" * 30_000
    assert node.text == "start"


@pytest.mark.opengl
def test_old_text_still_reads_when_the_atlas_has_grown(app):
    node = app.ui.text("Otolith", size=0.4, position=(0, 1.6, -1))
    before, side = ink(app), node._typeface.atlas.width
    app.ui.text("".join(map(chr, range(0xC0, 0x460))), visible=False)
    assert node._typeface.atlas.width > side
    assert np.abs(ink(app) - before).mean() < 1e-3


def test_a_font_file_is_used_and_a_bad_one_is_named(app, tmp_path):
    assert app.ui.text("serif", font=DEJAVU).extent != app.ui.text("serif").extent
    (tmp_path / "bad.ttf").write_text("hello")
    with pytest.raises(ot.FileError, match=r"bad\.ttf"):
        app.ui.text("x", font=tmp_path / "bad.ttf")
