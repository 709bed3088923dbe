"""The messages of scip.proto, with only the fields that are read. protobuf builds their classes, so no code is generated."""

from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

# A field is "NUMBER NAME TYPE", with * after a type that repeats. Text is taken as bytes, since it may not be UTF-8.
_FIELDS = {
    "ToolInfo": ("1 name bytes", "2 version bytes"),
    "Metadata": ("2 tool_info ToolInfo", "3 project_root bytes"),
    # A document is parsed by itself, so that only one is in memory at a time.
    "Index": ("1 metadata Metadata", "2 documents bytes*"),
    "SingleLineRange": ("1 line int32", "2 start_character int32", "3 end_character int32"),
    "MultiLineRange": ("1 start_line int32", "2 start_character int32", "3 end_line int32", "4 end_character int32"),
    "Occurrence": (
        *("1 range int32*", "2 symbol bytes", "3 symbol_roles int32", "7 enclosing_range int32*"),
        *("8 single_line_range SingleLineRange", "9 multi_line_range MultiLineRange"),
        *("10 single_line_enclosing_range SingleLineRange", "11 multi_line_enclosing_range MultiLineRange"),
    ),
    "Relationship": (
        "1 symbol bytes",
        *("2 is_reference bool", "3 is_implementation bool", "4 is_type_definition bool", "5 is_definition bool"),
    ),
    "SymbolInformation": ("1 symbol bytes", "4 relationships Relationship*"),
    "Document": (
        *("1 relative_path bytes", "2 occurrences Occurrence*"),
        *("3 symbols SymbolInformation*", "6 position_encoding int32"),
    ),
}


def _classes() -> dict[str, Any]:
    kinds = descriptor_pb2.FieldDescriptorProto
    scalars = {"bytes": kinds.TYPE_BYTES, "int32": kinds.TYPE_INT32, "bool": kinds.TYPE_BOOL}
    file = descriptor_pb2.FileDescriptorProto(name="scip.proto", syntax="proto3")
    for name, fields in _FIELDS.items():
        message = file.message_type.add(name=name)
        for number, field_name, written in map(str.split, fields):
            kind = written.removesuffix("*")
            message.field.add(
                name=field_name,
                number=int(number),
                label=kinds.LABEL_OPTIONAL if kind == written else kinds.LABEL_REPEATED,
                type=scalars.get(kind, kinds.TYPE_MESSAGE),
                type_name=None if kind in scalars else f".{kind}",
            )
    return message_factory.GetMessages([file], descriptor_pool.DescriptorPool())


MESSAGES = _classes()
