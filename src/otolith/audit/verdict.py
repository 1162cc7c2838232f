"""From an observation to a report."""

import numpy as np

from otolith.audit.live.session import Observation
from otolith.audit.measures.evidence import Evidence
from otolith.audit.measures.series import RATE, size
from otolith.audit.measures.steps import ANGULAR
from otolith.audit.measures.vection import KINDS
from otolith.audit.output.words import amount
from otolith.audit.report import Finding, Report
from otolith.audit.rules import RULES
from otolith.audit.rules.policy import Policy
from otolith.audit.rules.rule import Breach, Rule
from otolith.audit.trace import Detail

_NO_RIG = "The head alone does not tell real motion from artificial. Log the rig's pose too."
_NO_FRAMES = "A motion table does not say what the player asked for, or what was drawn when."
_NO_SCENE = "It needs the scene: give the app too, as in otolith audit FILE APP.py."
_NO_FLOW = "It needs the scene, and flow was turned off."
_FLAT = "It was shown on a flat screen."
_STILL = "The head hardly turned, so there was little to tell tracking faults by."
_NO_TRUTH = (
    "A recording has the head only as it was tracked, so the tracker's own gain and delay are "
    "not in it. Without the scene, only solid walls are known."
)


def judge(name: str, observation: Observation, policy: Policy, is_app: bool) -> Report:
    trace = observation.trace
    evidence = Evidence(trace, observation.sightings)
    report = Report(
        name=name,
        driven_by=observation.driven_by,
        seconds=round(trace.duration, 3),
        failure=observation.failure,
        remarks=list(trace.remarks),
        measures=_measures(evidence),
    )
    vars(report)["evidence"] = evidence
    for rule in RULES.values():
        if reason := _why_not(rule, evidence, is_app):
            report.unchecked[rule.id] = reason
            continue
        waiver = policy.waivers.get(rule.id)
        for breach in rule.check(evidence, policy.limits[rule.id]):
            finding = _finding(rule, breach, trace.lines, waiver)
            (report.waived if waiver else report.findings).append(finding)
    report.findings.sort(key=lambda it: it.start)
    if trace.detail == Detail.FRAMES and not is_app:
        report.remarks.append(_NO_TRUTH)
    if is_app and np.sum(size(evidence.real[:, ANGULAR]) > 10) < RATE / 2:
        report.remarks.append(_STILL)
    return report


def _why_not(rule: Rule, evidence: Evidence, is_app: bool) -> str | None:
    if rule.needs == Detail.SCENE and not evidence.sightings:
        return _NO_FLOW if is_app else _NO_SCENE
    if evidence.trace.detail < rule.needs < Detail.SCENE:
        return _NO_RIG if rule.needs == Detail.RIG else _NO_FRAMES
    if rule.id == "stereo-scale" and np.isnan(evidence.frames["spacing"]).all():
        return _FLAT
    return None


def _finding(rule: Rule, breach: Breach, lines: list[str], waiver: str | None) -> Finding:
    limit = breach.limit
    return Finding(
        rule.id,
        breach.severity,
        round(float(breach.start), 3),
        round(float(breach.end), 3),
        breach.message.format(amount(breach.value, limit.unit), node=f'"{breach.node}"'),
        float(f"{breach.value:.4g}"),
        float(f"{limit.value:.4g}"),
        limit.unit,
        limit.source,
        rule.remedy,
        lines[breach.line] or None,
        waiver,
    )


def _measures(evidence: Evidence) -> dict[str, float]:
    """The figures by which two runs are compared."""
    measures: dict[str, float] = {}
    if evidence.trace.has_rig:
        vection, conflict = evidence.vection, evidence.conflict
        for name in "velocity", "acceleration", "jerk":
            values = getattr(vection, name)
            spreads = np.sqrt(np.einsum("ij,ij->j", values, values) / len(values))
            measures |= {f"{kind}_{name}_rms": it for kind, it in zip(KINDS, spreads, strict=True)}
        measures |= {"conflict_mean": conflict.conflict.mean(), "msdv": conflict.msdv[-1]}
        measures |= {f"dose_{name}": it[-1] for name, it in conflict.incidence.items()}
        measures |= {f"dose_30_min_{name}": it for name, it in conflict.outlook.items()}
    if evidence.sightings:
        measures |= {"flow_mean": evidence.flow.mean(), "flow_peak": evidence.flow.max()}
        measures["flow_share_mean"] = evidence.share.mean()
    return {
        name: float(f"{value:.4g}") if value > 1e-9 else 0.0 for name, value in measures.items()
    }
