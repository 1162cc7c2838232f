"""Finds what would make people sick."""
