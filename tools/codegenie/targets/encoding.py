"""Writes facts as JSON, and each item only once however many targets' shares hold it."""

from pydantic import BaseModel

from codegenie_schemas.base import Facts


def _json_of(model: BaseModel, include: set[str] | None = None) -> bytes:
    return model.__pydantic_serializer__.to_json(model, include=include)


class Encoder:
    """Gives the same bytes as `model_dump_json`."""

    def __init__(self) -> None:
        self._written: dict[int, bytes] = {}
        self._kept: list[BaseModel] = []  # An id stands for its object only while that lives.

    def _item(self, item: BaseModel) -> bytes:
        self._kept.append(item)
        return self._written.setdefault(id(item), _json_of(item))

    def _field(self, facts: Facts, name: str, value: object) -> bytes:
        if not (isinstance(value, list) and value and isinstance(value[0], BaseModel)):
            return _json_of(facts, {name})[1:-1]
        items = b",".join([self._written.get(id(item)) or self._item(item) for item in value])
        key = type(facts).model_fields[name].serialization_alias or name
        return b'"%b":[%b]' % (key.encode(), items)

    def encode(self, facts: Facts) -> bytes:
        return b"{%b}\n" % b",".join(filter(None, (self._field(facts, name, value) for name, value in facts)))
