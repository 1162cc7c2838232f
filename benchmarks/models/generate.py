"""python generate.py FOLDER"""

import sys
from pathlib import Path

import numpy as np
import setting  # noqa: F401  (it puts the next two on the path)
import workload

import otolith as ot
from tests.models import Gltf

JOINTS, KEYS, MESHES = 50, 31, 2000


def add_mesh(model, mesh, texture, kind="PNG", **attributes):
    pbr = {"baseColorTexture": {"index": model.texture(texture, kind)}, "metallicFactor": 0}
    return model.mesh(
        {"POSITION": mesh.positions, "NORMAL": mesh.normals, "TEXCOORD_0": mesh.uvs, **attributes},
        indices=model.accessor(mesh.triangles.reshape(-1)),
        material=model.add("materials", pbrMetallicRoughness=pbr),
    )


def character(random):
    """A swaying column of 5,000 vertices, whose every joint turns and moves on every frame."""
    model, step = Gltf(scenes=[{"nodes": [JOINTS + 1]}]), 1.7 / JOINTS
    times, channels, samplers = np.linspace(0, 1, KEYS, dtype="f4"), [], []
    clock = model.accessor(times)
    for joint in range(JOINTS):
        children = {"children": [joint + 1]} if joint + 1 < JOINTS else {}
        model.add("nodes", name=f"joint {joint}", translation=[0, step, 0], **children)
        sway = np.sin(2 * np.pi * times + joint / 5)
        turns = np.float32([ot.Quat.from_euler(2 * it, 0, 5 * it) for it in sway])
        places = np.float32(np.outer(1 + sway / 10, (0, step, 0)))
        for path, values in ("rotation", turns), ("translation", places):
            channels.append({"sampler": len(samplers), "target": {"node": joint, "path": path}})
            samplers.append({"input": clock, "output": model.accessor(values)})
    model.add("animations", name="sway", channels=channels, samplers=samplers)
    binds = np.tile(np.eye(4, dtype="f4"), (JOINTS, 1, 1))
    binds[:, 3, 1] = -step * np.arange(1, JOINTS + 1)
    skin = model.add("skins", joints=list(range(JOINTS)), inverseBindMatrices=model.accessor(binds))

    body = ot.lathe(np.c_[np.full(100, 0.15), np.linspace(1.7, 0, 100)], segments=49)
    nearest = np.clip(body.positions[:, 1:2] // step + np.arange(-2, 2), 0, JOINTS - 1).astype("u1")
    shares = np.tile(np.float32([0.1, 0.4, 0.4, 0.1]), (len(nearest), 1))
    texture = random.integers(0, 255, (256, 256, 3))
    model.add(
        "nodes", mesh=add_mesh(model, body, texture, JOINTS_0=nearest, WEIGHTS_0=shares), skin=skin
    )
    model.add("nodes", name="armature", children=[0, JOINTS])
    return model


def meshes(random, count):
    """Each has vertices, a material and a texture of its own. Half of them are in view."""
    model = Gltf(scenes=[{"nodes": list(range(count))}])
    for place in workload.scene(count)[2][0].tolist():
        shape = ot.sphere(random.uniform(0.2, 0.3), segments=int(random.integers(6, 12)))
        mesh = add_mesh(model, shape, random.integers(0, 255, (32, 32, 3)))
        model.add("nodes", mesh=mesh, translation=place)
    return model


def large():
    """A million triangles of hills, with a texture of 4096×4096."""
    model, ground = Gltf(scenes=[{"nodes": [0]}]), ot.plane(100, segments=707)
    x, _, z = ground.positions.T
    ground.positions = np.c_[x, np.sin(x) * np.sin(z) - 5, z]
    model.add("nodes", mesh=add_mesh(model, ground, sum(np.ogrid[:4096, :4096, :3]) % 256))
    return model


def painted(random):
    """As most real models are: a few meshes, and a JPEG of 2048×2048 for each."""
    model, rows = Gltf(scenes=[{"nodes": list(range(12))}]), np.ogrid[:2048, :2048, :3]
    for index in range(12):
        pixels = (sum(rows) + 20 * index) % 200 + random.integers(0, 50, (2048, 2048, 1))
        model.add("nodes", mesh=add_mesh(model, ot.sphere(), pixels, "JPEG"))
    return model


if __name__ == "__main__":
    folder, random = Path(sys.argv[1]), np.random.default_rng(0)
    character(random).save(folder / "character.glb")
    meshes(random, MESHES).save(folder / "meshes.glb")
    meshes(random, 1).save(folder / "first.glb")
    large().save(folder / "large.glb")
    painted(random).save(folder / "painted.glb")
