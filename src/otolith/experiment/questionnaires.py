"""Rating scales, their scoring, and the panel that asks them.

The symptoms and the scoring of the published scales are as published. The prompts are our own.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import otolith as ot

if TYPE_CHECKING:
    from otolith.ui.controls import Choice
    from otolith.ui.panel import Panel

Scores = dict[str, float]

_WIDTH, _TEXT_SIZE = 1.1, 0.036


class Likert:
    """Items that share one scale. An answer counts as `first` plus its place among the `options`.

    `items` maps each item's column to its wording; in a list, the wording is the column too.
    `scoring` takes the answers by column, and returns further columns.
    """

    def __init__(
        self,
        name: str,
        items: Mapping[str, str] | Sequence[str],
        options: Sequence[object] = (
            "Strongly disagree",
            "Disagree",
            "Neutral",
            "Agree",
            "Strongly agree",
        ),
        *,
        first: int = 1,
        prompt: str = "",
        scoring: Callable[[Mapping[str, int]], Scores] | None = None,
    ) -> None:
        self.name, self.prompt, self.first, self._scoring = name, prompt, first, scoring
        self.items = dict(items) if isinstance(items, Mapping) else {it: it for it in items}
        self.options = [str(option) for option in options]
        for what, given, distinct in (
            ("items", items, self.items),
            ("options", options, self.options),
        ):
            if isinstance(given, str) or not 0 < len(given) == len(set(distinct)):
                raise ValueError(f"{what} must be a list with no repeats, not {given!r}")

    def score(self, answers: Mapping[str, int] | Sequence[int]) -> Scores:
        """The answers, by column or in the items' order, and the scores that follow from them."""
        if not isinstance(answers, Mapping):
            if len(answers) != len(self.items):
                raise ValueError(f"{self.name} has {len(self.items)} items, not {len(answers)}")
            answers = dict(zip(self.items, answers, strict=True))
        scale = range(self.first, self.first + len(self.options))
        for item in self.items:
            if answers.get(item) not in scale:
                raise ValueError(
                    f"{item!r} needs an answer from {scale[0]} to {scale[-1]}, "
                    f"not {answers.get(item)!r}"
                )
        own = {item: answers[item] for item in self.items}
        return {**own, **(self._scoring(own) if self._scoring else {})}

    async def ask(self, app: ot.App) -> Scores:
        """Show the items one at a time, on a panel in front of the player."""
        wordings = list(self.items.values())
        answers: list[Any] = []
        panel = app.ui.panel(
            width=_WIDTH, text_size=_TEXT_SIZE, parent=app.player.room_node, overlay=True
        )
        try:
            assert app.frame
            panel.pose = app.frame.inputs.head.pose.upright() @ ot.Pose((0, 0.25, -1.5))
            if self.prompt:
                panel.label(self.prompt, color="#9aa4b2")
            question, choice = panel.label("", size=1.3), self._add_scale(panel)
            foot = panel.columns()
            back, count = foot.button("Back"), foot.label("", align="center")
            onward = foot.button("Next")
            choice.on_change(lambda _: setattr(onward, "enabled", True))
            earlier = None
            while len(answers) < len(wordings):
                question.text = wordings[len(answers)]
                count.text = f"{len(answers) + 1} / {len(wordings)}"
                choice.value = earlier
                onward.enabled, back.enabled = earlier is not None, bool(answers)
                if await app.wait.answer(back, onward) == back.text:
                    earlier = answers.pop()
                else:
                    answers.append(choice.value)
                    earlier = None
        finally:
            if not panel.removed:
                panel.remove()
        return self.score([self.first + self.options.index(answer) for answer in answers])

    def _add_scale(self, panel: "Panel") -> "Choice[str]":
        """Words that wrapped onto a second row would lose their order, so they go in a column."""
        choice = panel.choice("", self.options)
        widest = max(button.natural_width for button in choice.buttons)  # in ems
        share = (widest + 0.5) * _TEXT_SIZE / (0.9 * _WIDTH)
        if share * len(self.options) <= 1 or all(map(str.isdigit, self.options)):
            return choice
        choice.remove()
        narrow = min(1.5 * share, 0.98)  # too narrow for two abreast
        columns = panel.columns(narrow, 1 - narrow)
        choice = columns.choice("", self.options)
        columns.label("")
        return choice


_SYMPTOMS = (
    *("General discomfort", "Fatigue", "Headache", "Eyestrain", "Difficulty focusing"),
    *("Increased salivation", "Sweating", "Nausea", "Difficulty concentrating", "Fullness of head"),
    *("Blurred vision", "Dizzy (eyes open)", "Dizzy (eyes closed)", "Vertigo"),
    *("Stomach awareness", "Burping"),
)


def _column(number: int) -> str:
    """Of a symptom, by its number in the SSQ."""
    return _SYMPTOMS[number - 1].lower().replace(" ", "_").replace("(", "").replace(")", "")


def _sum(answers: Mapping[str, int], *numbers: int) -> int:
    return sum(answers[_column(number)] for number in numbers)


def _score_ssq(answers: Mapping[str, int]) -> Scores:
    nausea = _sum(answers, 1, 6, 7, 8, 9, 15, 16)
    oculomotor = _sum(answers, 1, 2, 3, 4, 5, 9, 11)
    disorientation = _sum(answers, 5, 8, 10, 11, 12, 13, 14)
    return {
        "nausea_score": round(9.54 * nausea, 2),
        "oculomotor_score": round(7.58 * oculomotor, 2),
        "disorientation_score": round(13.92 * disorientation, 2),
        "total_score": round(3.74 * (nausea + oculomotor + disorientation), 2),
    }


def _score_vrsq(answers: Mapping[str, int]) -> Scores:
    oculomotor = _sum(answers, 1, 2, 4, 5) / 12 * 100
    disorientation = _sum(answers, 3, 10, 11, 13, 14) / 15 * 100
    return {
        "oculomotor_score": oculomotor,
        "disorientation_score": disorientation,
        "total_score": (oculomotor + disorientation) / 2,
    }


def _symptom_scale(
    name: str, numbers: Sequence[int], scoring: Callable[[Mapping[str, int]], Scores]
) -> Likert:
    items = {_column(number): _SYMPTOMS[number - 1] for number in numbers}
    degrees = "None", "Slight", "Moderate", "Severe"
    prompt = "How strongly do you feel this now?"
    return Likert(name, items, degrees, first=0, prompt=prompt, scoring=scoring)


SSQ = _symptom_scale("SSQ", range(1, 17), _score_ssq)
"""The Simulator Sickness Questionnaire (Kennedy and others, 1993)."""
VRSQ = _symptom_scale("VRSQ", (1, 2, 4, 5, 3, 10, 11, 13, 14), _score_vrsq)
"""The Virtual Reality Sickness Questionnaire (Kim and others, 2018)."""
FMS = Likert(
    "FMS",
    {"fms": "How sick do you feel now?"},
    range(21),
    first=0,
    prompt="0 is not at all, and 20 is about to be sick.",
)
"""The Fast Motion Sickness Scale (Keshavarz and Hecht, 2011)."""
