"""The keys of a spec file, and their types. The classes that take them check their values."""

from typing import Any

from pydantic import BaseModel, ConfigDict

# Text allows "1/3".
Number = int | float | str
Member = int | str


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class Graph(_Table):
    edges: list[list[Member]]
    directed: bool = False


class Spec(_Table):
    players: list[str] | str | None = None
    seats: list[list[str] | str] | None = None
    against: list[str] | str | None = None
    graph: Graph | list[list[Member]] | str | None = None
    groups: list[list[Member]] | int | None = None
    game: str | dict[str, Any] | None = None
    kind: str | None = None
    cooperation: Member | list[Member] | None = None
    punishment: Member | list[Member] | None = None
    turns: Number | None = None
    continuation: Number | None = None
    repetitions: Number | None = None
    noise: Number | None = None
    discount: Number | None = None
    restart: bool | None = None
    self_play: bool | None = None
    exact: bool | None = None
    long_run: bool | None = None
    seed: int | None = None
    sweep: dict[str, list[Number | dict[str, Any]]] | None = None
    workers: int | None = None
    scheduler: str | None = None
    out: str | None = None
    timeout: Number | None = None
