"""A model's animations and skins."""

from collections.abc import Mapping, Sequence

import numpy as np

from otolith.assets import clip
from otolith.assets.clip import Channel, Clip
from otolith.assets.gltf import schema
from otolith.assets.gltf.accessors import Accessors
from otolith.assets.gltf.schema import item
from otolith.assets.model import ModelNode, ModelSkin
from otolith.assets.rows import float_rows

_PATHS = {
    "translation": clip.POSITION,
    "rotation": clip.ROTATION,
    "scale": clip.SCALE,
    "weights": clip.WEIGHTS,
}
_INTERPOLATIONS = {"STEP": clip.STEP, "LINEAR": clip.LINEAR, "CUBICSPLINE": clip.CUBIC}
_LARGEST = 1e20


def make_skin(skin: schema.Skin, accessors: Accessors, places: Mapping[int, int]) -> ModelSkin:
    """`places` says where each of the document's nodes is in the model's list."""
    if outside := set(skin.joints) - places.keys():
        raise ValueError(f"a skin's joint, node {min(outside)}, is not in the scene")
    count = len(skin.joints)
    binds = np.tile(np.eye(4), (count, 1, 1))
    if skin.inverse_bind_matrices is not None:
        rows = accessors.read(skin.inverse_bind_matrices)[:count]  # any more may hold anything
        if len(rows) < count:
            raise ValueError(f"a skin has {count} joints but {len(rows)} inverse bind matrices")
        binds[:] = (
            float_rows(rows, 16, "inverse bind matrices").reshape(-1, 4, 4).transpose(0, 2, 1)
        )
    return ModelSkin(tuple(places[joint] for joint in skin.joints), binds)


def make_clip(
    name: str,
    animation: schema.Animation,
    accessors: Accessors,
    nodes: Sequence[ModelNode],
    places: Mapping[int, int],
) -> Clip:
    channels = []
    for each in animation.channels:
        target = each.target
        if target.node is None or target.node not in places or target.path not in _PATHS:
            continue  # it moves another scene, or something that an extension defines
        place, path = places[target.node], _PATHS[target.path]
        node = nodes[place]
        rest = (node.position, node.rotation, node.scale, tuple(node.morphs.values()))[path]
        if not rest:
            continue
        sampler = item(animation.samplers, each.sampler, "animation sampler")
        interpolation = _INTERPOLATIONS[sampler.interpolation]
        times, values = accessors.times(sampler.input), accessors.read(sampler.output)
        rows_a_key, what = 3 if interpolation == clip.CUBIC else 1, f"{target.path} of {node.name}"
        if values.size != len(times) * rows_a_key * len(rest):
            raise ValueError(
                f"{name} has {len(times)} times and {len(values)} values for the {what}"
            )
        values = values.astype(np.float32).reshape(-1, len(rest))
        if not np.abs(values).max() < _LARGEST:
            raise ValueError(f"{name} makes the {what} NaN or too large")
        if path == clip.ROTATION:
            turns = values[rows_a_key // 2 :: rows_a_key]
            lengths = np.sqrt(np.square(turns).sum(axis=1, keepdims=True))
            if not 1e-6 < lengths.min() <= lengths.max() < _LARGEST:
                raise ValueError(f"{name} makes the {what} a quaternion of no usable length")
            turns /= lengths
        channels.append(Channel(place, path, interpolation, times, values, rest))
    return Clip(name, channels)
