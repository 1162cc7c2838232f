"""A bottlenose dolphin: its body, its voice, and the 33 parameters of how it behaves."""
