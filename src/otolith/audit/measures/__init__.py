"""What is measured over time. Nothing here judges it."""
