"""The scene itself: adding, finding and removing."""

import dataclasses
import gc
import itertools
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, ParamSpec, TypeVar, Unpack

from numpy.typing import ArrayLike

from otolith.assets import Color, ColorLike, Geometry, Material, TextureLike, parse_color
from otolith.scene import instances
from otolith.scene.animation import Animator
from otolith.scene.batch import Batch
from otolith.scene.deformers import Deformers
from otolith.scene.effects import Effects
from otolith.scene.environment import Fog, Sky, Sun
from otolith.scene.light import Light, Lights
from otolith.scene.looks import Looks
from otolith.scene.model import Model
from otolith.scene.node import PLAIN, Node, check_look, find
from otolith.scene.options import NodeOptions as NodeOptions
from otolith.scene.options import apply_options, check_options
from otolith.scene.physical.physics import Physics
from otolith.scene.table import NodeTable
from otolith.spatial import VectorLike, direction, number, vec3

if TYPE_CHECKING:
    from otolith.scene.loading import Loader, Loading
    from otolith.scene.physical.queries import Hit
    from otolith.scene.sight import Sight

N = TypeVar("N", bound=Node)
P = ParamSpec("P")
T = TypeVar("T")

_FURTHEST = 1e9


class Scene:
    """All that can be seen. A new one is lit, and holds no objects."""

    __slots__ = (
        "_background", "_effects", "_fog", "_loader", "_numbers", "_sight", "_sky", "_sun",
        "animator", "deformers", "fixtures", "lent", "lights", "loads_due", "looks", "physics",
        "table", "time",
    )  # fmt: skip

    def __init__(self) -> None:
        self._sun, self._sky, self._fog, self._effects = Sun(), Sky(), Fog(), Effects()
        self._background: Color | None = None
        self._numbers = itertools.count(1)
        self._sight: Sight | None = None
        self._loader: Loader | None = None
        self.loads_due: int | None = sys.maxsize
        """How many background readings to have waited for. With a person present it is None, and
        a replay sets it to what was recorded."""
        self.table = NodeTable()
        self.fixtures: set[Node] = set()
        self.looks = Looks()
        self.lights = Lights()
        self.deformers = Deformers(self.table)
        self.animator = Animator(self.deformers)
        self.time = 0.0
        """The seconds by which it has been advanced."""
        self.physics = Physics(self.table)
        self.lent: dict[instances.Column, Batch] = {}
        """Batches' arrays that may have been written since the last frame."""

    @property
    def sun(self) -> Sun:
        return self._sun

    @property
    def sky(self) -> Sky:
        return self._sky

    @property
    def fog(self) -> Fog:
        return self._fog

    @property
    def effects(self) -> Effects:
        return self._effects

    @property
    def background(self) -> Color | None:
        """A plain colour behind everything, or None for the sky, which lights the scene anyway."""
        return self._background

    @background.setter
    def background(self, color: ColorLike | None) -> None:
        self._background = None if color is None else parse_color(color, "background")

    def add(
        self,
        mesh: Geometry | None = None,
        *,
        material: Material = PLAIN,
        texture: TextureLike | None = None,
        name: str | None = None,
        **options: Unpack[NodeOptions],
    ) -> Node:
        """Add an object or, with no mesh, a group for others to hang from."""
        material = _finished(mesh, material, texture)
        node = Node(self, name or self._name_for(mesh), mesh, material)
        try:  # as `making` does, without the cost of a generator
            apply_options(node, options)
        except BaseException:
            node.remove()
            raise
        return node

    def add_many(
        self,
        mesh: Geometry,
        positions: ArrayLike,
        *,
        rotations: ArrayLike | None = None,
        scales: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        material: Material = PLAIN,
        texture: TextureLike | None = None,
        name: str | None = None,
        **options: Unpack[NodeOptions],
    ) -> Batch:
        """Add a copy of a mesh at each position. The other arrays have a row each, or one value."""
        material = _finished(mesh, material, texture)
        with self.making(Batch, name or self._name_for(mesh), options) as batch:
            batch.update(positions, rotations=rotations, scales=scales, colors=colors)
            batch._dress(mesh, material)
        return batch

    def add_light(
        self,
        intensity: float = 1.0,
        *,
        reach: float | None = None,
        cone: float | Sequence[float] | None = None,
        parallel: bool = False,
        name: str | None = None,
        **options: Unpack[NodeOptions],
    ) -> Light:
        """Add a bulb or, with a `cone`, a spot. Each argument is also a property of `Light`."""
        with self.making(Light, name or f"light {next(self._numbers)}", options) as light:
            light.intensity, light.reach, light.parallel = intensity, reach, parallel
            light.cone = cone
        return light

    def load(
        self,
        path: str | os.PathLike[str],
        *,
        root: str | os.PathLike[str] | None = None,
        name: str | None = None,
        **options: Unpack[NodeOptions],
    ) -> Model:
        """Add a glTF, GLB, VRM, OBJ, STL or PLY model.

        It may refer to files in or below `root`, or else its own folder.
        """
        from otolith.assets.formats import read_model

        with _uncollected():
            blueprint = read_model(path, root)
            with self.making(Model, name or Path(path).name, options) as model:
                model.populate(blueprint)
        return model

    def load_in_background(
        self,
        path: str | os.PathLike[str],
        *,
        root: str | os.PathLike[str] | None = None,
        name: str | None = None,
        **options: Unpack[NodeOptions],
    ) -> "Loading[Model]":
        """As `load`, but frames go on meanwhile, and the model appears whole when it is ready."""
        from otolith.scene.arrival import load_gradually

        check_options(options)
        file, folder = Path(path).absolute(), None if root is None else Path(root).absolute()
        return load_gradually(self, file, folder, name or file.name, options)

    def make_in_background(
        self, make: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs
    ) -> "Loading[T]":
        """Call `make` on another thread while frames go on, as for a `Texture`, `Panorama`, `Sound`
        or `Mesh`. It must not use the scene. A replay gets the result on the same frame."""
        name = getattr(make, "__name__", "a function")
        return self.loader.start(name, partial(make, *args, **kwargs))

    def remove(self, node: Node) -> None:
        """Take a node and its children out. Their handles stop working."""
        self.check_member(node)
        node.remove()

    def clear(self) -> None:
        """Remove everything that the app added, and give up any models that are loading."""
        if self._loader:
            self._loader.cancel_models()
        for node in list(self):
            if not node.removed:
                node.remove()

    def find(self, name: str) -> Node:
        """The first node with this name."""
        return find(name, list(self))

    def pick(
        self, origin: VectorLike, towards: VectorLike, distance: float = _FURTHEST
    ) -> "Hit | None":
        """The first thing that a ray meets among what is drawn, whether or not it is solid."""
        ray = vec3(origin, "origin"), direction(towards, "the direction")
        return self.sight().ray(*ray, number(min(distance, _FURTHEST), "distance", 0))

    def __iter__(self) -> Iterator[Node]:
        """Every node that the app added, at any depth."""
        return iter([it for it in self.table.nodes if it is not None and it not in self.fixtures])

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __bool__(self) -> bool:
        return True

    # The rest is for the engine.

    def fixture(self, node: N) -> N:
        """Make a node the engine's own, such as the vignette: it is not listed or cleared.

        Give it a name, or the numbers in the names of the app's nodes would depend on the device.
        """
        self.fixtures.add(node)
        return node

    def goes_with_player(self, node: Node) -> bool:
        """Whether it hangs from one of the engine's nodes, such as a hand's or the HUD's."""
        while node.parent:
            node = node.parent
        return node in self.fixtures

    def sight(self) -> "Sight":
        if self._sight is None:
            from otolith.scene.sight import Sight

            self._sight = Sight(self)
        return self._sight

    @property
    def loader(self) -> "Loader":
        if self._loader is None:
            from otolith.scene.loading import Loader

            self._loader = Loader()
        return self._loader

    @property
    def loads_taken(self) -> int:
        return self._loader.taken if self._loader else 0

    def check_member(self, node: Node | None) -> None:
        if node is None:
            return
        if not isinstance(node, Node):
            raise TypeError(f"expected a node from scene.add, not {node!r}")
        if node._scene is not self:
            raise ValueError(f"{node} belongs to another scene")
        node.check_present()

    def warm_up(self) -> None:
        """Compile now what the first use of a feature would compile in mid-session."""
        self.table.warm_up()
        self.animator.apply(0.0)
        self.refresh()

    def advance(self, dt: float) -> None:
        """Move whatever moves by itself."""
        self.time += dt
        if self._loader:
            self._loader.advance(self.loads_due)
        self._effects.advance(dt)
        self.animator.advance(dt)
        self.physics.advance(dt)

    def refresh(self) -> None:
        """Check all that has been written since the last frame, and compute the world matrices."""
        if wrong := self.table.resolve():
            wrong.refuse()
        if self.lent:
            for column, batch in self.lent.items():
                batch.accept(column)
            self.lent = {column: batch for column, batch in self.lent.items() if column.is_held}

    def _name_for(self, mesh: Geometry | None) -> str:
        return f"{mesh.name if mesh else 'group'} {next(self._numbers)}"

    @contextmanager
    def making(self, kind: type[N], name: str, options: NodeOptions) -> Iterator[N]:
        """A node for the caller to fill, which then gets its options. A failure leaves nothing."""
        node = kind(self, name)
        try:
            yield node
            apply_options(node, options)
        except BaseException:
            node.remove()
            raise


@contextmanager
def _uncollected() -> Iterator[None]:
    """Looking for garbage among a large model's new objects would be a quarter of loading it."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _finished(mesh: Geometry | None, material: Material, texture: TextureLike | None) -> Material:
    check_look(mesh, material)
    if texture is None:
        return material
    if mesh is None or "uvs" not in mesh.arrays:
        raise ValueError(f"{mesh} cannot show a texture, because it has no uvs")
    return dataclasses.replace(material, texture=texture)  # type: ignore[arg-type]
