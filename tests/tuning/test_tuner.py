"""What holds for both methods: asking, telling, locks, undoing and files."""

import json
import threading

import pytest

import otolith as ot
from otolith.tuning import BackgroundTuner, Parameter, Tuner, load_values

PARAMETERS = (
    Parameter("speed", 0, 5, 0.01, group="motion"),
    Parameter("rolls", 100, 1500, 1, group="motion"),
    Parameter("pitch", -1, 1, default=0.25),
    Parameter("on", 0, 1, 1),
)


@pytest.fixture(params=["bayesian", "genetic"])
def tuner(request):
    return Tuner(PARAMETERS, request.param, seed=3)


def judge(values):
    return max(5 - 1.5 * abs(values["speed"] - 4), 0)


def rate(tuner, count):
    for _ in range(count // 10):
        for it in tuner.ask_many(10):
            tuner.tell(it, rating=judge(it.values))


def test_candidates_are_legal_and_differ_however_many_are_out(tuner):
    rate(tuner, 20)
    out = [tuner.ask() for _ in range(4)] + tuner.ask_many(4) + tuner.ask_many(12)
    assert len({tuple(it.values.values()) for it in out}) >= 18
    for it in out:
        assert it.values == {p.name: p.checked(it.values[p.name]) for p in PARAMETERS}
    for it in reversed(out):
        tuner.tell(it, rating=judge(it.values))
    assert tuner.best()["speed"] == pytest.approx(4, abs=0.5)


def test_the_same_seed_gives_the_same_candidates_whether_or_not_best_is_asked(tuner):
    twin, other = Tuner(PARAMETERS, tuner.method, 3), Tuner(PARAMETERS, tuner.method, 4)
    for it in tuner, twin, other:
        rate(it, 10)
    tuner.best()
    assert tuner.ask() == twin.ask() != other.ask()


def test_before_any_judgement_the_best_is_the_defaults(tuner):
    assert tuner.best() == {"speed": 2.5, "rolls": 800, "pitch": 0.25, "on": 0}
    assert set(tuner.importance().values()) == {0.25}


def test_a_locked_group_is_held_and_unlocking_it_loses_nothing(tuner):
    rate(tuner, 100)
    tuner.lock("motion", at={"speed": 0.5})
    held = tuner.locked
    assert (list(held), held["speed"]) == (["speed", "rolls"], 0.5)
    rate(tuner, 100)
    for values in tuner.best(), *(it.values for it in tuner.ask_many(3)):
        assert values.items() >= held.items()
    tuner.unlock("speed")
    assert list(tuner.locked) == ["rolls"]
    assert tuner.best()["speed"] == pytest.approx(4, abs=0.5)


def test_with_everything_locked_there_is_one_candidate(tuner):
    rate(tuner, 10)
    tuner.lock(*tuner.best())
    assert [it.values for it in (tuner.ask(), *tuner.ask_many(2))] == [tuner.locked] * 3


def test_values_set_by_hand_come_next_and_draw_later_candidates_near(tuner):
    tuner.start_from({"speed": 0.4, "pitch": -0.9})
    assert tuner.best()["speed"] == 0.4
    assert tuner.ask().values.items() >= {"speed": 0.4, "pitch": -0.9}.items()
    assert sum(it.values["speed"] < 1 for it in tuner.ask_many(99)) > 35


def test_undo_takes_back_each_kind_of_step_exactly(tuner):
    rate(tuner, 90)
    before = tuner.best()
    rate(tuner, 10)
    assert tuner.ask().generation == (tuner.method == "genetic")
    tuner.lock(at={"speed": 1})
    tuner.start_from({"pitch": 1})
    assert tuner.undo().start == {"pitch": 1}
    assert tuner.undo().locked == {"speed": 1}
    assert all(tuner.undo().judgement for _ in range(10))
    assert (tuner.best(), tuner.locked, tuner.ask().generation) == (before, {}, 0)
    while tuner.undo():
        tuner.ask() if len(tuner.judgements) < 2 else None
    assert tuner.judgements == ()


def test_a_saved_sitting_resumes_where_it_was(tuner, tmp_path):
    rate(tuner, 30)
    three = tuner.ask_many(3)
    tuner.tell(three[1], over=three, rater="Zoë")
    assert tuner.judgements[-1].over == (three[0], three[2])
    tuner.tell(three[0], over=three[2])
    tuner.lock("rolls")
    tuner.tell(tuner.ask(), thumbs_up=False, rater=7)
    tuner.tell(three[0], rating=1)
    tuner.save(tmp_path / "sitting.json")
    tuner.undo()
    tuner.save(tmp_path / "sitting.json")
    again = Tuner.load(tmp_path / "sitting.json")
    for fact in "parameters", "method", "seed", "judgements", "locked":
        assert getattr(again, fact) == getattr(tuner, fact)
    assert repr(again.best()) == repr(tuner.best())
    assert again.ask() not in [it.candidate for it in again.judgements]
    assert again.undo().judgement.thumbs_up is False


def test_an_export_is_what_an_app_loads_even_after_notepad_saves_it(tuner, tmp_path):
    rate(tuner, 10)
    tuner.export(path := tmp_path / "best.json")
    path.write_text(path.read_text(), "utf-8-sig", newline="\r\n")
    assert repr(load_values(path)) == repr(load_values(path, PARAMETERS)) == repr(tuner.best())
    assert load_values(path, [*PARAMETERS, Parameter("size", 0, 1)])["size"] == 0.5
    with pytest.raises(ot.FileError, match="no parameter 'speed'"):
        load_values(path, PARAMETERS[1:])
    path.write_text('{"values": {"speed": 1, "pitch": "0,5"}}')
    with pytest.raises(ot.FileError, match="pitch must be a number, not '0,5'"):
        load_values(path)


def test_a_file_is_replaced_only_by_another_of_its_kind(tuner, tmp_path):
    sitting, values, script = (tmp_path / it for it in ("sitting.json", "values.json", "app.py"))
    rate(tuner, 10)
    script.write_text("import otolith")
    values.touch()
    for _ in range(2):
        Tuner(PARAMETERS).save(sitting)
        tuner.save(sitting)
        tuner.export(values)
    before = [it.read_bytes() for it in (sitting, values, script)]
    for write, path in zip(
        (tuner.export, tuner.save) * 2, (sitting, values, script, script), strict=True
    ):
        with pytest.raises(ot.FileError, match="holds something else"):
            write(path)
    assert [it.read_bytes() for it in (sitting, values, script)] == before


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda it: it.update(format=2), "has format 2"),
        (lambda it: it.pop("steps"), "not as Tuner.save writes"),
        (lambda it: it["parameters"][0].update(high=0.001, step=None, default=0), "speed must be"),
        (lambda it: it["steps"][0]["judgement"].update(rating=9), "rating must be"),
    ],
)
def test_a_damaged_sitting_is_explained(change, said, tmp_path):
    rate(tuner := Tuner(PARAMETERS), 10)
    tuner.save(path := tmp_path / "sitting.json")
    change(contents := json.loads(path.read_text()))
    path.write_text(json.dumps(contents))
    with pytest.raises(ot.FileError, match=said):
        Tuner.load(path)


def test_a_wrong_call_is_refused_and_changes_nothing(tuner):
    it = tuner.ask()
    for call, said in [
        (lambda: tuner.tell(it), "exactly one"),
        (lambda: tuner.tell(it, 3, thumbs_up=True), "exactly one"),
        (lambda: tuner.tell(it, 6), "from 0 to 5"),
        (lambda: tuner.tell(it, float("nan")), "from 0 to 5"),
        (lambda: tuner.tell(it, True), "thumbs_up=True"),
        (lambda: tuner.tell(it, thumbs_up="no"), "True or False"),
        (lambda: tuner.tell(it, over=[it]), "at least one other"),
        (lambda: tuner.lock(["speed"]), "one by one"),
        (lambda: tuner.tell({"speed": 1}, 3), "no value for rolls"),
        (lambda: tuner.tell(it.values | {"speed": 6}, 3), "speed must be"),
        (lambda: tuner.lock("motoin"), "Try motion"),
        (lambda: tuner.start_from({"sped": 1}), "Try speed"),
        (lambda: tuner.ask_many(0), "count must be"),
    ]:
        with pytest.raises(ValueError, match=said):
            call()
    assert tuner.undo() is None


def test_in_the_background_calls_return_at_once_run_in_order_and_are_saved(tuner, tmp_path):
    gate, values = threading.Event(), tuner.best()
    with BackgroundTuner(tuner, save_to=tmp_path / "sitting.json") as later:
        later.submit(lambda _: gate.wait(30))
        later.tell(values, rating=4)
        later.lock(at=(sliders := {"speed": 1}))
        sliders["speed"] = 2
        asked = later.ask()
        assert not asked.done() and not tuner.judgements
        gate.set()
    assert asked.result().values["speed"] == 1
    assert Tuner.load(tmp_path / "sitting.json").judgements[0].rating == 4


def test_a_change_that_fails_in_the_background_is_not_lost_in_silence(tuner):
    with pytest.raises(ValueError, match="from 0 to 5"), BackgroundTuner(tuner) as later:
        later.tell(tuner.ask(), rating=7)
