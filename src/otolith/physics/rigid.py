"""One body in a `World`: fixed, kinematic or dynamic."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import rapier3d as rapier

from otolith.physics.convert import to_isometry, to_pose, to_vec3
from otolith.physics.groups import ANY, FLOOR
from otolith.physics.shapes import Shape
from otolith.spatial import Pose, Vec3

Motion = Literal["fixed", "kinematic", "dynamic"]

_TYPES = {
    "fixed": rapier.RigidBodyType.FIXED,
    "kinematic": rapier.RigidBodyType.KINEMATIC_POSITION_BASED,
    "dynamic": rapier.RigidBodyType.DYNAMIC,
}
# Rapier's own thresholds put a body to sleep while it still visibly drifts or rolls.
_STILL_SPEED, _STILL_SPIN = 0.002, 0.05
# Metres along its own path. Rapier's swept collision misses other fast bodies; this does not.
_LOOK_AHEAD = 10.0

FASTEST = 900.0
"""Metres a second, which is as far as a body looks ahead in a step at 90 Hz."""


def groups(member_of: int, meets: int) -> rapier.InteractionGroups:
    return rapier.InteractionGroups(rapier.Group(member_of), rapier.Group(meets))


class Piece(NamedTuple):
    """One shape of a body. `owner` comes back from queries."""

    owner: object
    shape: Shape
    body_from_piece: Pose


class Surface(NamedTuple):
    friction: float
    bounce: float
    group: int
    sensor: bool
    reports: bool


class Rigid:
    def __init__(
        self,
        world: rapier.PhysicsWorld,
        owners: dict[int, tuple["Rigid", object]],
        pose: Pose,
        tag: object,
    ) -> None:
        self.tag = tag
        self._world, self._owners = world, owners
        self.handle = world.add_body(rapier.RigidBody.fixed().position(to_isometry(pose)))
        self.raw = world.rigid_bodies[self.handle]
        self.colliders: list[rapier.ColliderHandle] = []
        activation = self.raw.activation
        activation.linear_threshold, activation.angular_threshold = _STILL_SPEED, _STILL_SPIN
        self.raw.activation = activation
        self.raw.allow_fast_rotation = True  # or a marble could not roll at a metre a second

    def shape(self, pieces: Sequence[Piece], surface: Surface, mass: float | None) -> None:
        """Replace what it is made of. The mass is spread evenly through the pieces."""
        world = self._world
        for handle in self.colliders:
            world.remove_collider(handle)
            del self._owners[handle.index]
        density = mass / sum(piece.shape.volume for piece in pieces) if mass else 0.0
        self.colliders = []
        for owner, shape, body_from_piece in pieces:
            collider = (
                rapier.Collider.new(shape.surface)
                .position(to_isometry(body_from_piece @ Pose(shape.centre)))
                .friction(surface.friction)
                .friction_combine_rule(
                    rapier.CoefficientCombineRule.AVERAGE
                    if surface.friction
                    else rapier.CoefficientCombineRule.MIN
                )
                .restitution(surface.bounce)
                .restitution_combine_rule(rapier.CoefficientCombineRule.MAX)
                .collision_groups(groups(surface.group, ANY | FLOOR))
                .sensor(surface.sensor)
                .density(0.0)
            )
            if density and shape.bulk:
                collider = collider.mass_properties(shape.bulk(density))
            if surface.reports or surface.sensor:
                collider = collider.active_events(rapier.ActiveEvents.COLLISION_EVENTS)
            if surface.sensor:
                kinds = rapier.ActiveCollisionTypes
                collider = collider.active_collision_types(kinds.all() - kinds.FIXED_FIXED)
            self.colliders.append(world.add_collider(collider, self.handle))
            self._owners[self.colliders[-1].index] = self, owner
        self.raw.recompute_mass_properties_from_colliders(world.colliders)
        self.raw.wake_up(True)

    def remove(self) -> None:
        for handle in self.colliders:
            del self._owners[handle.index]
        self._world.remove_body(self.handle)

    def set_motion(self, motion: Motion) -> None:
        self.raw.body_type = _TYPES[motion]
        self.raw.soft_ccd_prediction = _LOOK_AHEAD if motion == "dynamic" else 0.0

    def set_air(self, gravity: float, damping: float) -> None:
        """How much of gravity acts on it, and how fast it slows by itself."""
        self.raw.gravity_scale = gravity
        self.raw.linear_damping = self.raw.angular_damping = damping

    @property
    def pose(self) -> Pose:
        return to_pose(self.raw.position)

    @pose.setter
    def pose(self, pose: Pose) -> None:
        self.raw.position = to_isometry(pose)

    def head_for(self, pose: Pose) -> None:
        """Have a kinematic body arrive here at the end of the next step."""
        self.raw.set_next_kinematic_position(to_isometry(pose))

    @property
    def velocity(self) -> Vec3:
        return to_vec3(self.raw.linvel)

    @velocity.setter
    def velocity(self, velocity: Vec3) -> None:
        self.raw.linvel = rapier.Vec3(*velocity)

    @property
    def spin(self) -> Vec3:
        """Radians a second, about the world's axes."""
        return to_vec3(self.raw.angvel)

    @spin.setter
    def spin(self, spin: Vec3) -> None:
        self.raw.angvel = rapier.Vec3(*spin)

    @property
    def local_centre(self) -> Vec3:
        """Of its mass."""
        return to_vec3(self.raw.local_center_of_mass)

    @property
    def asleep(self) -> bool:
        return self.raw.is_sleeping

    def wake(self) -> None:
        self.raw.wake_up(True)

    def kick(self, impulse: Vec3, twist: Vec3) -> None:
        self.raw.apply_impulse(impulse, True)
        self.raw.apply_torque_impulse(twist, True)

    def set_force(self, force: Vec3, torque: Vec3) -> None:
        """It acts until it is set again."""
        self.raw.reset_forces(False)
        self.raw.reset_torques(False)
        if any(force) or any(torque):
            self.raw.add_force(force, True)
            self.raw.add_torque(torque, True)
