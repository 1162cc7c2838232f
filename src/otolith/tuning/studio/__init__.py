"""Tuning from inside VR: what can be tuned, and the studio in which one person does it."""
