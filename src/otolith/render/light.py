"""What lights and veils the whole scene: the `Light` block of shaders/light.glsl, and the sky."""

import moderngl

from otolith.assets import Panorama
from otolith.render import gl
from otolith.render.context import Context
from otolith.render.describe import describe_light, light_revision
from otolith.render.programs import BLOCKS, UNITS, Feature
from otolith.scene import Scene


class Light:
    def __init__(self, context: Context, scene: Scene) -> None:
        self._context, self._scene = context, scene
        self._buffer = context.mgl.buffer(reserve=8 * 16, dynamic=True)
        self._buffer.bind_to_uniform_block(BLOCKS["Light"])
        self._seen: object = None
        self._panorama: Panorama | None = None
        self._textures: list[moderngl.Texture | moderngl.Texture3D] = []
        self.features = Feature(0)
        """What every surface needs, to be drawn in this light."""
        self.wash = scene.effects.wash()

    def sync(self) -> bool:
        """Returns whether anything had changed."""
        if (revision := light_revision(self._scene)) == self._seen:
            return False
        self._seen, light = revision, describe_light(self._scene)
        if self._scene.sky.panorama is not self._panorama:
            self._upload(self._scene.sky.panorama)
        self._buffer.write(light.rows)
        self._context.gl.ClearColor(*light.behind, 1.0)
        self.features, self.wash = light.features, self._scene.effects.wash()
        return True

    def _upload(self, panorama: Panorama | None) -> None:
        """The textures stay bound to their units."""
        for texture in self._textures:
            texture.release()
        self._panorama, self._textures = panorama, []
        if panorama:
            mgl, light, blurred = self._context.mgl, panorama.light, panorama.blurred
            sharp = mgl.texture(light.shape[1::-1], 3, light, dtype="f4", internal_format=gl.RGB16F)
            sharp.build_mipmaps()
            layers = mgl.texture3d(blurred.shape[2::-1], 3, blurred, dtype="f4")
            sharp.repeat_y = layers.repeat_y = layers.repeat_z = False
            sharp.use(UNITS["panorama"])
            layers.use(UNITS["reflections"])
            self._textures = [sharp, layers]
