"""One frame, one way: inputs, the player, hands and panels, the app's own updates, physics.

Nothing here knows which device it is running on.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

from otolith.app.frame import Frame, next_frame
from otolith.app.trackers import Trackers
from otolith.devices.pacing import FrameStats
from otolith.headset import View
from otolith.inputs import Inputs
from otolith.inputs.focus import HeldOver
from otolith.interaction import Hands
from otolith.player import Comfort, Player, PlayerMotion
from otolith.scene import Scene
from otolith.signals import Signal
from otolith.spatial import Pose
from otolith.ui import Crosshair, Hud, Interface, Menu, Notices

if TYPE_CHECKING:
    from otolith.audio import Audio


class Simulation:
    def __init__(self, comfort: Comfort, quit: Callable[[], None]) -> None:
        self.scene = scene = Scene()
        self.motion = motion = PlayerMotion(scene, comfort)
        self.player, self.trackers = Player(scene, motion), Trackers(motion.rig)
        self.hands = Hands(scene, motion)
        self.ui = Interface(scene, motion, self.hands)
        self.hud, self.crosshair = Hud(self.ui), Crosshair(scene, motion)
        self.menu, self.notices = Menu(self.ui, quit), Notices(self.ui)
        self.updates = Signal[Frame]()
        self.frame: Frame | None = None
        self.audio: Audio | None = None
        self._comfort_seen, self._held_over = -1, HeldOver()

    def prepare(self) -> None:
        """Build what a person may call up at any moment, which would otherwise drop a frame."""
        from otolith.app.rehearsal import rehearse

        rehearse()
        self.scene.loads_due = None
        self.motion.veils.prepare()
        self.motion.mover.teleporter.prepare()
        self.hands.left.prepare()
        self.hands.right.prepare()
        self.menu.prepare()
        self.crosshair.prepare()
        self.notices.prepare()

    def start_afresh(self) -> None:
        """Keep the scene, and nothing of what the last session's player was doing."""
        if self.frame:
            self.menu.close()
            for hand in self.hands:
                hand.drop()
        self.frame = None

    def advance(self, inputs: Inputs, stats: FrameStats) -> None:
        motion, hands, trackers, menu = self.motion, self.hands, self.trackers, self.menu
        if trackers.sources:
            inputs = trackers.into(inputs)
        inputs = self._held_over.without(inputs, self.frame.inputs if self.frame else None)
        paused = motion.sticks_ignored = menu.is_open
        self.frame = frame = next_frame(self.frame, inputs, paused)
        dt = frame.dt

        if self._comfort_seen != motion.comfort.revision:
            self._comfort_seen = motion.comfort.revision
            self.scene.effects.intensity = motion.comfort.intensity
        motion.update(inputs, dt)
        if trackers.sources:
            trackers.move_nodes(inputs.period)
        hands.sense(inputs, dt)
        menu.update(inputs)
        self.ui.work(inputs)
        if not paused:
            hands.work(inputs, dt)
            self.updates.emit(frame)
            self.scene.advance(dt)

        motion.finish(dt)
        hands.finish()
        if self.scene.physics.registry.bodies and not paused:
            self.scene.physics.visit(self.player, *motion.body.outline)
        self.hud.update(dt)
        self.notices.update(inputs, _describe(stats) if menu.frame_times else None)
        self.ui.finish()
        self.crosshair.update(self.ui.aimed_distance)

    def view(self, fresh_head: Callable[[], Pose | None]) -> View:
        """Settle the scene for showing."""
        # A head that is modelled, or that another tracker drives, has no fresher pose.
        is_the_devices = (
            "head" not in self.trackers.sources
            and self.frame
            and self.frame.inputs.head.pose is self.motion.stance.head
        )
        view = self.motion.view(fresh_head() if is_the_devices else None)
        self.scene.refresh()
        if self.audio and self.frame:
            self.audio.update(self.motion.head, self.motion.rig.ahead, view.scale, self.frame.dt)
        return view


def _describe(stats: FrameStats) -> str:
    gpu = "?" if stats.gpu is None else f"{1000 * stats.gpu:.1f}"
    times = f"CPU {1000 * stats.cpu:.1f}  GPU {gpu}  of {1000 * stats.period:.1f} ms"
    return f"{times}   missed {stats.missed}"
