"""The rules, which judge the measures."""

from otolith.audit.rules import motion, timing, tracking, view
from otolith.audit.rules.rule import Rule

RULES: dict[str, Rule] = {
    rule.id: rule
    for rule in (
        *(motion.horizon, motion.forced_rotation, motion.forced_motion, motion.lateral_motion),
        *(motion.vertical_motion, motion.speed, motion.acceleration, view.optic_flow),
        *(tracking.tracking_gain, tracking.frozen_view, tracking.latency, timing.frame_rate),
        *(tracking.scale_change, tracking.stereo_scale),
        *(view.near_content, view.hud_depth, view.head_in_wall),
    )
}
