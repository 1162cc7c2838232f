"""Files as people save them, and arrays as they make them."""

import sys
import wave

import numpy as np
import pytest
import soundfile

from otolith.audio import Sound
from otolith.errors import FileError, MissingExtraError
from tests.audio.stage import RATE, Stage, level, strongest, tone

ID3 = b"ID3\x03\0\0\0\0\0\x0f" + b"TIT2\0\0\0\x05\0\0\0Song"


def save(path, kind="WAV", subtype=None, rate=44_100):
    music = np.stack([tone(440, rate=rate), tone(880, rate=rate)], 1)
    with path.open("wb") as file:
        soundfile.write(file, music, rate, subtype, format=kind)
    return path


def assert_is_the_music(sound, rate=44_100):
    assert (sound.rate, sound.duration) == (rate, 1)
    assert [strongest(channel, rate) for channel in sound.samples.T] == [440, 880]
    assert level(sound.samples) == pytest.approx(level(tone(440)), abs=0.3)


@pytest.mark.parametrize(
    ("kind", "subtype", "rate"),
    [
        ("WAV", "PCM_U8", 11_025),
        ("WAV", "PCM_16", 44_100),
        ("WAVEX", "PCM_24", 96_000),
        ("WAV", "FLOAT", 48_000),
        ("WAV", "ULAW", 8000),
        ("FLAC", "PCM_24", 192_000),
        ("OGG", "VORBIS", 44_100),
        ("MP3", "MPEG_LAYER_III", 44_100),
    ],
)
def test_each_format_is_read_whatever_the_file_is_called(tmp_path, kind, subtype, rate):
    assert_is_the_music(Sound(save(tmp_path / "海豚 é.raw", kind, subtype, rate)), rate)


@pytest.mark.parametrize("kind", ["MP3", "FLAC"])
def test_an_id3_tag_is_passed_over(tmp_path, kind):
    path = save(tmp_path / "song", kind)
    path.write_bytes(ID3 + path.read_bytes())
    assert_is_the_music(Sound(str(path)))


def test_an_mp3_of_varying_bit_rate_that_states_no_length_is_read_to_its_end(tmp_path):
    path, noise = tmp_path / "stream.mp3", np.random.default_rng(0).normal(0, 0.2, RATE)
    soundfile.write(path, np.append(noise, tone(440, 4)), RATE, bitrate_mode="VARIABLE")
    data = path.read_bytes()
    path.write_bytes(data[data.index(data[:2], data.index(b"Xing")) :])  # from the second frame
    assert Sound(path).duration == pytest.approx(5, abs=0.1)


def test_a_wav_from_another_writer_is_exact(tmp_path):
    with wave.open(str(tmp_path / "a.wav"), "wb") as file:
        file.setparams((1, 2, 22_050, 0, "NONE", ""))
        file.writeframes(np.array([0, 16384, -32768], "<i2").tobytes())
    assert Sound(tmp_path / "a.wav").samples.tolist() == [[0], [0.5], [-1]]


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (lambda path: path.write_bytes(b""), "empty"),
        (lambda path: path.write_text("<html>Not found</html>"), "not WAV"),
        (lambda path: path.write_bytes(save(path).read_bytes()[:30]), "damaged"),
        (lambda path: save(path, "OGG", "OPUS", 48_000), "not WAV, OGG Vorbis"),
        (lambda path: soundfile.write(path, np.zeros(0), RATE), "at least one sample"),
        (lambda path: soundfile.write(path, np.zeros((9, 6)), RATE), "mono or stereo"),
        (lambda path: soundfile.write(path, [np.nan], RATE, "FLOAT"), "from nan"),
    ],
)
def test_an_unreadable_file_is_named_with_the_cause(tmp_path, write, cause):
    write(tmp_path / "broken.wav")
    with pytest.raises(FileError, match=rf"broken\.wav.*{cause}"):
        Sound(tmp_path / "broken.wav")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"absent\.ogg"):
        Stage().audio.play(tmp_path / "absent.ogg")


def test_reading_without_the_extra_names_the_command(tmp_path, monkeypatch):
    path = save(tmp_path / "a.wav")
    monkeypatch.setitem(sys.modules, "miniaudio", None)
    with pytest.raises(MissingExtraError, match=r"a\.wav.*pip install.*audio"):
        Sound(path)


def test_a_path_is_decoded_again_only_when_the_file_has_changed(tmp_path):
    audio, path = Stage().audio, save(tmp_path / "a.wav")
    assert audio.play(path).sound is audio.play(str(path)).sound
    assert audio.play(save(path, rate=8000)).sound.rate == 8000


@pytest.mark.parametrize(
    "samples",
    [[0, 0.5, -1], np.uint8([128, 192, 0]), np.int16([0, 2**14, -(2**15)]),
     np.int32([0, 2**30, -(2**31)])],
)  # fmt: skip
def test_each_type_of_array_has_its_own_full_scale(samples):
    assert Sound(samples, rate=RATE).samples.tolist() == [[0], [0.5], [-1]]


def test_a_sound_does_not_change_with_the_array_it_came_from():
    array = np.zeros((4, 2), np.float32)
    sound = Sound(array, rate=RATE)
    array[:] = 1
    assert not sound.samples.any()
    assert not sound.samples.flags.writeable


@pytest.mark.parametrize(
    ("samples", "rate", "words"),
    [
        ([0.0], None, "needs its sample rate"),
        ([0.0], 44.1, "sample rate must be"),
        (np.zeros((2, 100)), RATE, r"\(frames, 1 or 2\), not \(2, 100\)"),
        ([0.0, np.inf], RATE, "from -1 to 1"),
        ([0.0, 32767.0], RATE, "from -1 to 1"),
        ([0, 1], RATE, "not int64"),
        ("a.wav", RATE, "rate of its own"),
    ],
)
def test_a_doubtful_array_or_rate_is_refused(samples, rate, words):
    with pytest.raises((TypeError, ValueError), match=words):
        Sound(samples, rate=rate)


@pytest.fixture
def under_way():
    """With a person present, after the first frame."""
    stage = Stage()
    stage.scene.advance(0.01)
    stage.scene.loads_due = 0
    return stage


def test_a_long_file_is_decoded_beside_the_frames_and_then_plays_from_its_start(
    under_way, tmp_path
):
    stage, path = under_way, save(tmp_path / "music.flac", "FLAC", "PCM_24", 192_000)
    playing, paused, stopped = (stage.audio.play(path, time=0.5) for _ in range(3))
    paused.pause()
    stopped.stop()
    stage.scene.advance(0.01)
    assert not stage.hear().any()
    assert (playing.playing, playing.time, paused.playing) == (True, 0.5, False)
    stage.scene.loads_due = 1
    stage.scene.advance(0.01)
    assert [strongest(channel) for channel in stage.hear().T] == [440, 880]
    assert (playing.time, paused.time) == (pytest.approx(0.7), 0.5)
    assert stopped.finished and not paused.finished
    assert stage.audio.play(path).sound is playing.sound is paused.sound


def test_a_long_file_that_is_damaged_is_named_in_the_frame_and_its_source_ends(under_way, tmp_path):
    (path := tmp_path / "music.ogg").write_bytes(bytes(100_000))
    source, under_way.scene.loads_due = under_way.audio.play(path), 1
    with pytest.raises(FileError, match=r"music\.ogg"):
        under_way.scene.advance(0.01)
    under_way.step()
    assert source.finished
    with pytest.raises(FileError, match=r"music\.ogg"):
        under_way.audio.play(path)
