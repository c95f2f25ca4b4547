"""Named, versioned files that tools save and users upload and download."""

from __future__ import annotations

import binascii
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ._channel import Link
from ._plain import plain


@dataclass(frozen=True)
class Artifact:
    """One version of a file."""

    name: str
    version: int
    media_type: str
    metadata: dict[str, Any]
    data: bytes = field(repr=False)

    @property
    def text(self) -> str:
        """Its content, read as UTF-8."""
        return self.data.decode("utf-8-sig")


class Artifacts:
    """The session's files, and the user's whose names start with `user:`."""

    def __init__(self, link: Link) -> None:
        self._link = link

    def save(
        self,
        name: str,
        data: bytes | str,
        media_type: str | None = None,
        metadata: Mapping[str, Any] | None = None,
    ) -> int:
        """Stages the next version of a file, and returns its number, from 0.

        It is stored if the call succeeds. The media type follows from the name.
        """
        import mimetypes

        is_text = isinstance(data, str)
        usual = "text/plain" if is_text else "application/octet-stream"
        content = data.encode() if isinstance(data, str) else data
        version = self._link.ask(
            "save_artifact",
            name=str(name),
            media_type=media_type or mimetypes.guess_type(f"/{name}")[0] or usual,
            base64=binascii.b2a_base64(content, newline=False).decode(),
            metadata=plain(dict(metadata or {}), "the metadata"),
        )
        return int(version)

    def load(self, name: str, version: int | None = None) -> Artifact | None:
        """A version of a file, or its newest. None if there is no such file or version."""
        if version is not None and version < 0:
            return None
        found = self._link.ask("load_artifact", name=str(name), version=version)
        if found is None:
            return None
        return Artifact(data=binascii.a2b_base64(found.pop("base64")), **found)

    def list(self) -> list[str]:
        """The names of the files."""
        return list(self._link.ask("list_artifacts"))
