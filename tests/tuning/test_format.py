"""The two files beside this were written by Otolith 0.1.0. Never write them again."""

from pathlib import Path

from otolith.tuning import Candidate, Judgement, Parameter, Tuner, load_values

SITTING, VALUES = (Path(__file__).with_name(f"{it}-format-1.json") for it in ("sitting", "values"))
PARAMETERS = (
    Parameter("speed", 0, 5, 0.01, group="motion", about="In m/s²"),
    Parameter("rolls", 100, 1500, 1, group="motion"),
    Parameter("pitch", -1, 1, default=0.25),
)
WINNER = {"speed": 3.13, "rolls": 300, "pitch": 0.551371380490387}
LOSER = {"speed": 1.12, "rolls": 300, "pitch": 0.7471068907925238}


def test_a_sitting_of_format_1_opens_whole():
    tuner = Tuner.load(SITTING)
    assert (tuner.parameters, tuner.method, tuner.seed) == (PARAMETERS, "genetic", 7)
    assert tuner.locked == {"rolls": 300}
    assert tuner.judgements == (
        Judgement(Candidate({"speed": 1.25, "rolls": 800, "pitch": 0.25}), 4, rater="Zoë"),
        Judgement(Candidate({"speed": 4, "rolls": 100, "pitch": -1}), thumbs_up=False),
        Judgement(
            Candidate(WINNER, genes={"rolls": 1356}),
            over=(Candidate(LOSER, genes={"rolls": 520}),),
            rater="7",
        ),
    )
    steps = list(iter(tuner.undo, None))
    assert [bool(it.judgement) for it in steps] == [True, False, True, True, False]
    assert steps[-1].start == {"speed": 1.25}


def test_tuned_values_of_format_1_open_whole():
    assert repr(load_values(VALUES)) == repr(load_values(VALUES, PARAMETERS)) == repr(WINNER)
