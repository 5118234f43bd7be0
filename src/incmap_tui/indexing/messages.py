"""What the indexing process sends: a kind, a length and that many bytes."""

from enum import IntEnum
from typing import IO, NamedTuple

_HEADER_BYTES = 9


class MessageKind(IntEnum):
    PROGRESS = 1  # JSON: the arguments of a `Progress` call
    PROJECT = 2  # from `storage.codec`; a better one may follow
    LAST_PROJECT = 3
    ERROR = 4  # JSON: the message


class Message(NamedTuple):
    kind: MessageKind
    payload: bytes


def write_message(pipe: IO[bytes], kind: MessageKind, payload: bytes) -> None:
    pipe.write(bytes([kind]) + len(payload).to_bytes(_HEADER_BYTES - 1) + payload)
    pipe.flush()


def read_message(pipe: IO[bytes]) -> Message | None:
    """None if the process ended before it had sent a whole message."""
    header = pipe.read(_HEADER_BYTES)
    if len(header) < _HEADER_BYTES:
        return None
    size = int.from_bytes(header[1:])
    payload = pipe.read(size)
    return Message(MessageKind(header[0]), payload) if len(payload) == size else None
