"""Our own engines, and the per-trial streams."""
