"""Tunes any parameters by people's judgement."""
