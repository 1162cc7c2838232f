"""The wave that travels down a spine, and how the body leans and curves into its turns."""

import math
from typing import Any

import numpy as np

from otolith.creatures.arithmetic import clamp, eased, store, vector
from otolith.creatures.shapes import Array
from otolith.jit import borrowing_kernel, routine
from otolith.spatial.kernels import V4, add, multiply, normalized, rotate

STYLE = {
    # Its default, and its range.
    "stride": (0.8, 0.05, 10),  # body lengths that it covers in one beat
    "amplitude": (0.1, 0, 0.3),  # of the tail, to each side, in body lengths
    "lag": (200.0, 0, 720),  # degrees by which the tail's beat is behind the nose's
    "flexibility": (0.5, 0, 1),  # at 0 only the tail bends, and at 1 it all does
    "nod": (0.1, 0, 1),  # the nose's sweep, as a share of the tail's
    "fin_angle": (20.0, 0, 90),  # degrees by which the last segment feathers in mid-stroke
    "curve": (0.8, 0, 2),  # at 1 the body lies along its path
    "banking": (0.0, 0, 90),  # degrees of lean in a hard turn
}
_POSTURE = (
    "glide",  # from 0, where it beats, to 1, where it coasts
    "roll",  # radians on top of the banking
    "look_left",  # radians that the head is turned by
    "look_up",
)
STROKE = np.dtype([(name, "f8") for name in (*STYLE, *_POSTURE, "phase", "effort", "lean")])

_IDLING = 0.3  # beats a second
_TIGHTEST = 1.3  # radians of curve from the nose to the tail


@borrowing_kernel
def swim(
    agents: Any,
    strokes: Any,
    stations: Array,
    root: int,
    sideways: bool,
    dt: float,
    places: Array,
    rotations: Array,
) -> None:
    """Advance each stroke. Writes where each root is, and the rotation of each segment."""
    size = stations[-1] - stations[0]
    for index in range(len(agents)):
        agent, stroke = agents[index], strokes[index]
        _beat(agent, stroke, size, dt)
        roll = stroke.lean + stroke.roll
        facing = turned(agent.yaw, agent.pitch, roll)

        # The curve of its path, about its own axes as they are rolled.
        tightness = stroke.curve / max(agent.speed, 0.4 * size)
        left, up = clamp(agent.turning * tightness, _TIGHTEST / size), agent.climbing * tightness
        up, sin, cos = clamp(up, 0.5 * _TIGHTEST / size), math.sin(roll), math.cos(roll)
        left, up = left * cos - up * sin, up * cos + left * sin

        front, last_yaw, last_pitch = _sway(stroke, 0.0) * size, 0.0, 0.0
        for segment in range(len(stations) - 1):
            start, end = stations[segment], stations[segment + 1]
            back = _sway(stroke, (end - stations[0]) / size) * size
            wave = clamp((front - back) / (end - start), 1.0)
            if segment == len(stations) - 2:
                feather = math.cos(stroke.phase - math.radians(stroke.lag))
                wave = 0.6 * wave + math.radians(stroke.fin_angle) * stroke.effort * feather
            middle, looking = (start + end) / 2, max(root - segment, 0) / max(root, 1)
            yaw = wave * sideways - left * middle + stroke.look_left * looking
            pitch = wave * (not sideways) - up * middle + stroke.look_up * looking

            # Those ahead of the root hang from the segment behind them.
            if 0 < segment <= root:
                put(rotations[index, segment - 1], bent(last_yaw - yaw, last_pitch - pitch, 0.0))
            if segment > root:
                put(rotations[index, segment], bent(yaw - last_yaw, pitch - last_pitch, 0.0))
            if segment == root:
                put(rotations[index, root], multiply(facing, bent(yaw, pitch, 0.0)))
                heave = rotate(facing, (-front * sideways, front * (not sideways), 0.0))
                store(places[index], add(vector(agent.position), heave))
            front, last_yaw, last_pitch = back, yaw, pitch


@routine
def _beat(agent: Any, stroke: Any, size: float, dt: float) -> None:
    """It beats faster and wider with speed, harder still to gain it, and little to lose it."""
    pace = agent.speed / size
    beats = _IDLING + (pace + 0.25 * max(agent.surge, 0.0) / size) / stroke.stride
    stroke.phase = (stroke.phase + math.tau * beats * dt) % math.tau
    effort = min(max(0.3 + 1.3 * min(pace, 0.5) + 0.8 * agent.surge / size, 0.15), 1.1)
    stroke.effort = eased(stroke.effort, effort * (1.0 - stroke.glide), 3.0 * dt)
    pull = agent.turning * math.sqrt(pace)
    lean = math.radians(stroke.banking) * pull / math.sqrt(0.4 + pull * pull)
    stroke.lean = eased(stroke.lean, lean, 4.0 * dt)


@routine
def _sway(stroke: Any, along: float) -> float:
    """How far the wave has moved a point, in body lengths. `along` is 0 at the nose and 1 at the
    tail. The body is stillest a third of the way back, and the rest see-saws about there."""
    behind, ahead = max(along - 0.3, 0.0) / 0.7, max(0.3 - along, 0.0) / 0.3
    tail = behind * (stroke.flexibility + (1.0 - stroke.flexibility) * behind * behind)
    reach = 0.1 + 0.9 * tail + stroke.nod * ahead * ahead
    beat = math.sin(stroke.phase - math.radians(stroke.lag) * along)
    return float(stroke.amplitude * stroke.effort * reach * beat)


@routine
def turned(yaw: float, pitch: float, roll: float) -> V4:
    """As `ot.Quat.from_euler`, in radians."""
    about_y = 0.0, math.sin(yaw / 2), 0.0, math.cos(yaw / 2)
    about_x = math.sin(pitch / 2), 0.0, 0.0, math.cos(pitch / 2)
    return multiply(multiply(about_y, about_x), (0.0, 0.0, math.sin(roll / 2), math.cos(roll / 2)))


@routine
def bent(yaw: float, pitch: float, roll: float) -> V4:
    """As `turned`, for the small angles of a joint, with no sines."""
    return normalized((pitch / 2, yaw / 2, roll / 2, 1.0))


@routine
def put(row: Any, rotation: V4) -> None:
    row[0], row[1], row[2], row[3] = rotation
