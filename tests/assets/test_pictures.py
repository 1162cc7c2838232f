import numpy as np
import pytest

import otolith as ot
from otolith.assets.panorama import ROUGHNESSES
from otolith.assets.pixels import with_alpha

LEVELS = np.random.default_rng(0).integers(0, 256, (37, 23, 3))


@pytest.mark.parametrize("kind", ["f2", "f4", "f8", ">f8", "u1", "i8"])
def test_pixels_of_any_type_and_order_become_the_nearest_bytes(kind):
    given = (LEVELS / 255 if "f" in kind else LEVELS).astype(kind)
    assert np.array_equal(ot.Texture(given).pixels, LEVELS)
    assert np.array_equal(ot.Texture(given[::-1, ::2]).pixels, LEVELS[::-1, ::2])
    assert np.array_equal(ot.Texture(LEVELS > 9).pixels, 255 * (LEVELS > 9))


@pytest.mark.parametrize("wrong", [-0.01, 1.01, np.nan, np.inf])
def test_one_pixel_out_of_range_is_refused(wrong):
    pixels = LEVELS / 255
    pixels[20, 5, 1] = wrong
    with pytest.raises(ValueError, match="from 0 to 1"):
        ot.Texture(pixels)


def test_padding_keeps_the_colours_and_is_opaque():
    padded = with_alpha(ot.Texture(LEVELS).pixels[3:, 2:])
    assert np.array_equal(padded[..., :3], LEVELS[3:, 2:]) and (padded[..., 3] == 255).all()


def test_a_panoramas_blur_is_the_sum_over_every_direction():
    light = np.random.default_rng(0).random((32, 64, 3)) ** 8
    down, round_ = (np.indices((32, 64)).reshape(2, -1) + 0.5) * np.pi / 32
    ways = np.c_[np.sin(down) * np.sin(round_), np.cos(down), np.sin(down) * np.cos(round_)]
    cosines = ways[::37] @ ways.T
    layers = ot.Panorama(light.repeat(3, 0).repeat(3, 1)).blurred
    for layer, roughness in zip(layers, ROUGHNESSES, strict=True):
        lobe = 1 / ((1 + cosines) / 2 * (roughness**4 - 1) + 1) ** 2
        weights = lobe * cosines.clip(0) * np.sin(down)
        expected = weights @ light.reshape(-1, 3) / weights.sum(axis=1, keepdims=True)
        assert layer.reshape(-1, 3)[::37] == pytest.approx(expected, rel=1e-3)


def test_a_map_takes_any_sequence_and_names_what_is_wrong():
    texture = ot.Texture(LEVELS)
    laid = ot.Material(texture=ot.Map(texture, offset=[1, 2], scale=np.array([3, 4])))
    assert laid == ot.Material(texture=ot.Map(texture, offset=(1, 2), scale=(3, 4)))
    for name, value in ("offset", (np.nan, 0)), ("scale", 2), ("uv_set", 2), ("rotation", "a"):
        with pytest.raises(ValueError, match=name):
            ot.Map(texture, **{name: value})
