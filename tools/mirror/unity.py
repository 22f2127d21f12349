"""The .meta files of the Unity package. Unity ignores any file of an installed package that lacks one."""
import hashlib
from pathlib import Path
from typing import Iterable

PACKAGE = Path("bindings/csharp")


def meta(path: Path) -> str:
    """Scenes refer to an asset by its GUID, so that follows from the path alone."""
    guid = hashlib.sha256(f"org.navfolk.navfolk/{path.relative_to(PACKAGE).as_posix()}".encode()).hexdigest()[:32]
    return f"fileFormatVersion: 2\nguid: {guid}\n" + ("folderAsset: yes\n" if path.is_dir() else "")


def metas(generated: Iterable[Path]) -> dict[Path, str]:
    folders = {path.parent for path in generated}
    assets = {path for path in PACKAGE.rglob("*") if path.suffix != ".meta" and path.parent not in folders}
    shown = (path for path in assets | set(generated) if not any(part.endswith("~") for part in path.parts))
    return {path.with_name(f"{path.name}.meta"): meta(path) for path in shown}
