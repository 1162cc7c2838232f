"""Running an app headless, and watching it."""
