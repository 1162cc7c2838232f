"""Procedural animals."""
