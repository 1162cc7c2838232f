"""The sounds that are playing, for a page's own mixer. Loudness is worked out here."""

from typing import TYPE_CHECKING

from otolith.devices.browser import wire
from otolith.devices.browser.assets import SentAssets

if TYPE_CHECKING:
    from otolith.audio import Sound
    from otolith.audio.cues import CueTable

Playing = list[tuple["Sound", wire.Voice]]


def playing_in(table: "CueTable") -> Playing:
    playing = []
    for row, source in table.sources.items():
        (*_, pitch, loop, _, start, gain, _), take, _, ended, spatial, _, place, *_ = table.cues[
            row
        ].item()
        if take:
            position = tuple(place.round(3).tolist()) if spatial else None
            voice = wire.Voice(take, 0, start, round(gain, 3), pitch, loop, ended, position)
            playing.append((source.sound, voice))
    return playing


class SentVoices:
    def __init__(self, assets: SentAssets) -> None:
        self._assets = assets
        self._sent: list[object] = []

    def add_to(self, update: wire.Update, playing: Playing) -> None:
        """A voice that has only played on is no news."""
        now: list[object] = [
            (it.take, it.gain, it.pitch, it.loop, it.ending, it.position) for _, it in playing
        ]
        if now != self._sent:
            self._sent, update.voices = now, []
            for sound, voice in playing:
                voice.sound = self._assets.sound(sound, update)
                update.voices.append(voice)
