"""What is in view, found by rays and with no OpenGL."""
