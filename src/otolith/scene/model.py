"""A model file's node tree in a scene, and its animations."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, TypeVar, Unpack, get_args

from otolith.assets import Blueprint, Humanoid
from otolith.scene.animation import Playback, check_fade, check_speed
from otolith.scene.deformers import Skin
from otolith.scene.furnishing import furnish
from otolith.scene.node import Node, Viewer
from otolith.settings import flag
from otolith.spatial import number, one_of

if TYPE_CHECKING:
    from otolith.scene.options import NodeOptions
    from otolith.scene.scene import Scene

F = TypeVar("F", bound=Callable[[], object])

_NOTHING = Blueprint(())
_COPIED = "color", "opacity", "order", "visible", "overlay", "casts_shadow", "seen_by"


class Model(Node):
    """A loaded model. Its `color`, `unlit`, `casts_shadow` and `morphs` apply to every part."""

    __slots__ = ("_blueprint", "_own_nodes", "_playbacks", "_rows", "_whole", "humanoid", "skins")

    def __init__(self, scene: "Scene", name: str) -> None:
        super().__init__(scene, name)
        self._own_nodes: list[Node] = [self]
        self._blueprint = _NOTHING
        self._playbacks: dict[str, Playback] = {}
        self._whole: Model | None = None  # while this one is worn, and so has no head
        self.skins: tuple[Skin, ...] = ()
        self.humanoid: Humanoid[Node] | None = None
        """A VRM file's bones and first-person settings."""

    def populate(self, blueprint: Blueprint) -> None:
        for _ in self.populating(blueprint):
            pass

    def populating(self, blueprint: Blueprint) -> Iterator[float]:
        """A step at a time. Yields about how many seconds each takes."""
        nodes, pieces, self.skins = yield from furnish(self._scene, self, blueprint)
        self._blueprint, self._own_nodes = blueprint, [self, *nodes, *pieces]
        self._rows = self._scene.table.link([it.row for it in nodes] if blueprint.clips else [])
        if source := blueprint.humanoid:
            self.humanoid = Humanoid(
                {name: nodes[place] for name, place in source.bones.items()},
                source.forward,
                source.eyes,
                {nodes[place]: who for place, who in source.first_person.items()},
            )

    def copy(self, *, name: str | None = None, **options: "Unpack[NodeOptions]") -> "Model":
        """Another, which shares only meshes, textures and clips, and takes the same options.

        The file's nodes keep the poses and looks that they have now. It has no parent, plays
        nothing, is not physical, and lacks whatever was attached to this one.
        """
        self.check_present()
        if self._whole and not self._whole.removed:
            options = {"seen_by": get_args(Viewer), "visible": True, **options}
            return self._whole.copy(name=name or self.name, **options)
        table, deformers = self._scene.table, self._scene.deformers
        with self._scene.making(Model, name or self.name, options) as twin:
            twin.populate(self._blueprint)
            pairs = list(zip(self._own_nodes, twin._own_nodes, strict=True))
            for old, new in pairs:
                if not old.removed and (new.mesh, new.material) != (old.mesh, old.material):
                    new._dress(old.mesh, old.material)
                new._color = old._color
                if old in deformers.of:
                    theirs, ours = deformers.weights_of(old), deformers.weights_of(new)
                    if theirs and ours and theirs.names == ours.names:
                        ours.span.values[:] = theirs.span.values
            sources = [old.row for old, _ in pairs if not old.removed]
            targets = [new.row for old, new in pairs if not old.removed]
            table.local[targets] = table.local[sources]
            for field in _COPIED:
                table.state[field][targets] = table.state[field][sources]
            for old, new in pairs:
                if old.removed and not new.removed:
                    new.remove()
        return twin

    @property
    def animations(self) -> tuple[str, ...]:
        return tuple(self._blueprint.clips)

    @property
    def playing(self) -> dict[str, Playback]:
        """By name, with those that are fading out or holding their last pose."""
        is_playing = self._scene.animator.is_playing
        return {name: it for name, it in self._playbacks.items() if is_playing(it)}

    def play(
        self, name: str | None = None, *, loop: bool = True, speed: float = 1.0, fade: float = 0.0
    ) -> Playback:
        """Play one animation, by default the first, and over `fade` seconds stop the others.

        One that is already playing carries on, so it is safe to call on every frame. Without
        `loop`, it holds its last pose until it is stopped or played again.
        """
        playback = self.blend(name, 1.0, loop=loop, speed=speed, fade=fade)
        for other in self.playing.values():
            if other is not playback:
                other.stop(fade)
        return playback

    def blend(
        self,
        name: str | None,
        weight: float,
        *,
        loop: bool = True,
        speed: float = 1.0,
        fade: float = 0.0,
    ) -> Playback:
        """As `play`, but at a weight from 0 to 1, and along with whatever else is playing."""
        self.check_present()
        if not (clips := self._blueprint.clips):
            raise ValueError(f"{self} has no animations")
        name = next(iter(clips)) if name is None else one_of(name, "the animation", clips)
        weight, fade = number(weight, "weight", 0, 1), check_fade(fade)
        loop, speed = flag(loop, "loop"), check_speed(speed)
        playback = self.playing.get(name)
        afresh = playback is None or playback.finished
        if playback is None:
            playback = self._playbacks[name] = self._scene.animator.start(clips[name], self._rows)
        if afresh:
            playback.time = playback.duration if speed < 0 else 0.0
        playback.speed, playback._fields["loop"] = speed, loop
        playback.fade_to(weight, fade)
        return playback

    def stop(self, fade: float = 0.0) -> None:
        """Stop every animation. What they moved goes back to rest over `fade` seconds."""
        for playback in self.playing.values():
            playback.stop(fade)

    def after_animation(self, function: F) -> F:
        """Decorate a function of no arguments, which is then called on every frame once the
        animations have been applied. That is the time to move a joint that they also move."""
        self.check_present()
        if not callable(function):
            raise TypeError(f"@model.after_animation takes a function, not {function!r}")
        self._scene.animator.afterwards.setdefault(self, []).append(function)
        return function

    def _parts(self) -> list[Node]:
        self.check_present()
        return [node for node in self._own_nodes if not node.removed]

    def _release(self) -> None:
        animator = self._scene.animator
        for playback in self._playbacks.values():
            animator.end(playback)
        animator.afterwards.pop(self, None)
        # Let go now, as the garbage collector may never visit what was there at the start.
        self._own_nodes, self._playbacks, self.skins, self.humanoid = [], {}, (), None
        self._blueprint, self._rows = _NOTHING, self._scene.table.link([])
        super()._release()
