"""The scene from one place: shadows, opaque surfaces, the sky, what is see-through, overlays.

Each pass culls once and draws both of its views, two eyes or two cascades, in the same calls.
"""

import moderngl
import numpy as np

from otolith.headset import Eye, View
from otolith.render import cameras, gl
from otolith.render.catalogue import Catalogue
from otolith.render.context import Context
from otolith.render.cull import MOST_TEXELS, plan
from otolith.render.lamps import Lamps
from otolith.render.light import Light
from otolith.render.mask import Mask
from otolith.render.painter import Painter
from otolith.render.posing import Poses
from otolith.render.programs import BLOCKS, UNITS, Programs
from otolith.render.submit import find_functions, submit
from otolith.render.target import ShadowMap, Target
from otolith.render.texels import Stream
from otolith.scene import Scene
from otolith.scene.transforms import SHADOW, SPECTATOR, WEARER
from otolith.spatial import Pose
from otolith.spatial.kernels import V3


class Stage:
    def __init__(self, context: Context, scene: Scene, programs: Programs, painter: Painter):
        self._gl, self._scene, self._painter = context.gl, scene, painter
        self._programs, self._functions = programs, find_functions(context.gl)
        self._catalogue = Catalogue(context, programs, scene)
        self._light, self._lamps = Light(context, scene), Lamps(context, scene)
        self._poses = Poses(context, scene)
        self._sky = context.mgl.vertex_array(programs.link("sky"), [], mode=moderngl.TRIANGLE_STRIP)
        self._shadow_map = ShadowMap(context)

        self._eyes: tuple[Eye, ...] = ()
        self._packed_eyes = cameras.pack_eyes(())
        self._cameras = np.zeros((cameras.BLOCK_ROWS, 4), np.float32)
        self._camera_buffer = context.mgl.buffer(self._cameras, dynamic=True)
        self._camera_buffer.bind_to_uniform_block(BLOCKS["Cameras"])
        self._eye_planes, self._sun_planes = np.zeros((2, 4, 4))
        self._stream_buffer = Stream(context, UNITS["stream"])
        self._stream = np.zeros((0, 4), np.float32)
        self._calls = self._scratch = np.zeros((0, 4), np.int32)

    def warm_up(self) -> None:
        """Compile the kernels of features that the first frame may not use."""
        self._sync()
        nowhere = 0.0, 0.0, 0.0
        cameras.aim_cascades(nowhere, (0.0, 1.0, 0.0), 1.0, self._cameras, self._sun_planes)
        self._poses.update(self._catalogue.records, nowhere)
        self._lamps.update(nowhere, WEARER)

    def draw(self, view: View, head: Pose, target: Target, mask: Mask | None) -> None:
        api, scene, views = self._gl, self._scene, len(view.eyes)
        audience = SPECTATOR if view.spectator == "third" else WEARER
        self._sync()
        place = head.position[:]  # Numba takes plain tuples several times faster than named ones
        self._aim(view, place, head, target.used[1])
        if scene.deformers.of:
            self._poses.update(self._catalogue.records, place)
        if scene.lights.of:
            self._lamps.update(place, audience)

        if scene.sun.shadows:
            self._shadow_map.bind()
            api.Clear(gl.DEPTH_BUFFER_BIT)
            api.Enable(gl.DEPTH_CLAMP)  # what is nearer the sun than the box still casts
            api.Enable(gl.POLYGON_OFFSET_FILL)
            self._submit(0, self._plan(self._sun_planes, place, SHADOW)[0], 2, True)
            api.Disable(gl.POLYGON_OFFSET_FILL)
            api.Disable(gl.DEPTH_CLAMP)

        target.bind()
        api.Clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT)
        if mask:
            mask.draw(view.eyes)
        opaque, blended, total = self._plan(self._eye_planes, place, audience)
        self._submit(0, opaque, views, False)
        if scene.background is None:
            self._sky.render(vertices=4, instances=views)
        if blended > opaque:
            self._submit(opaque, blended, views, False)
        if self._light.wash and audience == WEARER:  # under the overlays, so a fade hides a flash
            self._painter.wash(*self._light.wash)
        if total > blended and not view.spectator:  # overlays are placed for the wearer's eyes
            self._submit(blended, total, views, False)

    def close(self) -> None:
        self._catalogue.close()

    def _sync(self) -> None:
        if self._programs.coming and self._programs.collect():
            self._catalogue.choose_programs()
        if self._light.sync():
            self._catalogue.set_scene_features(self._light.features)
        if self._catalogue.stale or len(self._calls) < len(self._scene.table.nodes):
            self._catalogue.sync()
            self._make_room()

    def _aim(self, view: View, place: V3, head: Pose, height: int) -> None:
        sun, block = self._scene.sun, self._cameras
        if view.eyes is not self._eyes:
            self._eyes, self._packed_eyes = view.eyes, cameras.pack_eyes(view.eyes)
        cameras.aim_eyes(
            self._packed_eyes, place, head.rotation[:], view.scale, height, self._scene.time,
            block, self._eye_planes,
        )  # fmt: skip
        if sun.shadows:
            reach = sun.shadow_distance * view.scale
            cameras.aim_cascades(place, sun.direction[:], reach, block, self._sun_planes)
        self._camera_buffer.write(block)

    def _plan(self, planes: cameras.Doubles, head: V3, audience: int) -> tuple[int, int, int]:
        table, looks = self._scene.table, self._catalogue
        opaque, blended, total, texels = plan(
            table.world, table.state, len(table.nodes), looks.records, looks.order,
            self._poses.posed, planes, head, audience, self._scratch, self._stream, self._calls,
        )  # fmt: skip
        self._stream_buffer.write(self._stream[:texels])
        return opaque, blended, total

    def _submit(self, start: int, stop: int, views: int, depth_only: bool) -> None:
        looks = self._catalogue
        submit(
            self._functions, looks.records, looks.programs, self._calls,
            start, stop, views, depth_only,
        )  # fmt: skip

    def _make_room(self) -> None:
        """Size the kernels' arrays for the case in which everything is visible."""
        rows = len(self._scene.table.local)
        if len(self._calls) < rows:
            self._calls = np.zeros((rows, 4), np.int32)
            self._scratch = np.zeros((rows, 2), np.int32)
        texels = MOST_TEXELS * rows + self._catalogue.members
        if len(self._stream) < texels:
            self._stream = np.zeros((2 * texels, 4), np.float32)
