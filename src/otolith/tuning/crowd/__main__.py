"""Turns results on the standard input into their report on the standard output."""

import sys

import msgspec

from otolith.tuning.crowd import Results, report

sys.stdout.buffer.write(report(msgspec.json.decode(sys.stdin.buffer.read(), type=Results)).encode())
