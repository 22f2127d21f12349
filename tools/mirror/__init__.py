"""Everything that mirrors the public headers is written from them by `python3 -m tools.mirror`."""
