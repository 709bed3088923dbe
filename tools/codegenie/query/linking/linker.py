"""Works out what a record's expressions stand for."""

from codegenie.languages import records
from codegenie.languages.records import CALLABLE_KINDS, TYPE_KINDS, VALUE_KINDS, Expression
from codegenie.query.linking import libraries
from codegenie.query.linking.code import Code, File
from codegenie.query.linking.names import Names
from codegenie.query.linking.values import (
    ANYTHING,
    LOST,
    Callback,
    Instance,
    Missing,
    Module,
    Outside,
    Super,
    Symbol,
    Unknown,
    Value,
    Values,
    merged,
    symbols_in,
)

_DEEPEST = 70


class Linker:
    def __init__(self, code: Code) -> None:
        self.names = Names(code, self.meaning, self.resolve)
        self._meanings: dict[tuple[str, int], Values] = {}
        self._contents: dict[Symbol, Values] = {}
        self._members: dict[tuple[Value, str], Values] = {}
        self._depth = 0

    def meaning(self, file: File, number: int) -> Values:
        """What the expression names. One that is defined by way of itself is empty there."""
        if number == records.UNKNOWN:
            return ANYTHING
        key = file.path, number
        values = self._meanings.get(key)
        if values is None:
            if self._depth >= _DEEPEST:
                return ANYTHING
            self._meanings[key] = ()
            self._depth += 1
            try:
                values = self._meanings[key] = self._evaluate(file, file.expressions[number])
            finally:
                self._depth -= 1
        return values

    def resolve(self, file: File, number: int) -> Values:
        """What it holds: a variable or an alias is followed."""
        return self.contents(self.meaning(file, number))

    def contents(self, values: Values) -> Values:
        if len(values) == 1 and isinstance(values[0], Symbol):  # The usual case, which needs no merging.
            return self._content(values[0])
        return merged(
            self._content(value) if isinstance(value, Symbol) else ANYTHING if isinstance(value, Missing) else (value,)
            for value in values
        )

    def _content(self, symbol: Symbol) -> Values:
        if symbol not in self._contents:
            definition = self.names.definition(symbol)
            is_held = definition.kind in (*VALUE_KINDS, "type") or definition.flags & records.GETTER
            self._contents[symbol] = () if is_held else (symbol,)
            if is_held or (definition.kind == "namespace" and definition.type):
                held = self.resolve(self.names.file(symbol.file), definition.type) or ANYTHING
                # It may have members of its own, as an object's literal or a named type does.
                self._contents[symbol] = (
                    held if definition.kind in ("namespace", "field", "method") else merged([[symbol], held])
                )
        return self._contents[symbol]

    def whole(self, module: Module) -> Values:
        """What a CommonJS module is, if it is more than its exports."""
        file = self.names.file(module.file)
        return merged(
            self.meaning(file, number) for number in file.exports.get((records.NO_DEFINITION, records.WHOLE_MODULE), ())
        )

    def named_by(self, file: File, number: int) -> Values:
        """As `meaning`, for a use: a module stands for what it is as a whole."""
        values = self.meaning(file, number) or ANYTHING
        return merged(self.whole(value) if isinstance(value, Module) else (value,) for value in values)

    def _in_module(self, module: Module, name: str, user: File) -> Values:
        if found := self.names.in_module(module, name):
            return found
        whole = self.whole(module)
        return (
            (whole if name == records.DEFAULT_EXPORT else self.member(self.contents(whole), name, user))
            if whole
            else LOST
        )

    def _in_symbol(self, symbol: Symbol, name: str, user: File) -> Values:
        names = self.names
        file, definition = names.file(symbol.file), names.definition(symbol)
        if definition.kind == "namespace" and not file.linking.shared_namespaces:
            if name == "super":
                return (Symbol(file.path, definition.parent) if definition.parent >= 0 else Module(file.path),)
            return merged(names.in_scope(file, part.number, name) for part in names.parts(symbol)) or LOST
        if definition.kind == "namespace" and not file.linking.dynamic:
            return self._in_outside(Outside(file.reader, names.qualified(symbol)), name, user)
        if name in ("prototype", "__class__") or (name == "constructor" and file.linking.dynamic):
            return (Instance(symbol, is_self=True),)
        if found := names.inherited(symbol, name) or (
            file.linking.shared_namespaces and names.in_space(user, names.qualified(symbol), name)
        ):
            return tuple(found)
        return () if definition.kind in (*VALUE_KINDS, "type") else (Missing(symbol, name),)

    def _in_outside(self, outside: Outside, name: str, user: File) -> Values:
        linking = user.linking
        if outside.is_instance:
            may_wrap = linking.wrapping_generics and outside.arguments and outside.last not in libraries.CONTAINERS
            return (Missing(outside.last, name), *(ANYTHING if may_wrap else ()))
        inner = outside._replace(name=f"{outside.name}.{name}" if outside.name else name)
        if not linking.shared_namespaces:
            # A third party's module holds its own things, but those may hold ours.
            return ANYTHING if linking.dynamic and outside.name.count(".") > 1 else (inner,)
        return tuple(self.names.in_space(user, outside.name, name)) or (inner,)

    def _member_of(self, value: Value, name: str, user: File) -> Values:
        match value:
            case Symbol():
                return self._in_symbol(value, name, user)
            case Instance():
                return self._in_symbol(value.of, name, user)
            case Super():
                return tuple(self.names.inherited(value.of, name, skip_own=True)) or (Missing(value.of, name),)
            case Module():
                return self._in_module(value, name, user)
            case Outside():
                return self._in_outside(value, name, user)
        return LOST if value is Unknown.LOST else ANYTHING

    def member(self, receivers: Values, name: str, user: File) -> Values:
        groups = []
        for value in receivers:
            found = self._members.get((value, name))
            if found is None:
                found = self._member_of(value, name, user)
                # In a shared namespace the answer depends on who asks, and an empty one may come of a cycle.
                if symbols_in(found) and not user.linking.shared_namespaces:
                    self._members[value, name] = found
            groups.append(found)
        values = merged(groups)
        if not symbols_in(values):
            return values or ANYTHING
        is_path = all(isinstance(value, Outside | Unknown) for value in receivers)
        return tuple(
            value
            for value in values
            if not isinstance(value, Outside | Missing) and not (is_path and isinstance(value, Unknown))
        )

    def _member_expression(self, file: File, receiver: int, name: str) -> Values:
        receivers, written = self.resolve(file, receiver), file.expressions[receiver]
        values, linking = self.member(receivers, name, file), file.linking
        if not (linking.loose_names and written and written[0] == records.FREE):
            return values
        # An unknown name in lower case may be a namespace, but also a variable that something unseen declares.
        is_variable = not written[1][0].isupper() and written[1] not in linking.built_in_names
        return (
            merged([values, ANYTHING])
            if is_variable and all(isinstance(value, Outside) for value in values)
            else values
        )

    def _receivers(self, file: File, callee: int) -> tuple[Values, str]:
        expression = file.expressions[callee]
        return (
            (self.resolve(file, expression[1]), expression[2])
            if expression and expression[0] == records.MEMBER
            else ((), "")
        )

    def _returned_by(self, value: Value, receivers: Values, file: File) -> Values:
        if isinstance(value, Symbol):
            definition = self.names.definition(value)
            if definition.kind in TYPE_KINDS or definition.kind == "type":
                return (Instance(value),)
            if definition.kind not in CALLABLE_KINDS:
                return ()
            results = self.resolve(self.names.file(value.file), definition.type) or ANYTHING
            own = libraries.instances(tuple(found for found in receivers if isinstance(found, Instance | Symbol)))
            return merged(
                own if isinstance(found, Instance) and found.is_self and own != ANYTHING else (found,)
                for found in results
            )
        if isinstance(value, Callback):
            return self.resolve(self.names.file(value.file), value.result)
        if isinstance(value, Module):
            return merged(self._returned_by(found, (), file) for found in self.contents(self.whole(value)))
        if isinstance(value, Instance):  # It may stand for its class, as `cls` does.
            return (value,) if value.is_self else (value, *ANYTHING)
        makes_one = (
            isinstance(value, Outside)
            and not value.is_instance
            and file.linking.calls_construct
            and value.last[:1].isupper()
        )
        return libraries.instances_of(value) if makes_one else ANYTHING

    def _result(self, file: File, callee: int) -> Values:
        receivers, name = self._receivers(file, callee)
        if name == file.linking.new_method:
            return libraries.instances(receivers)
        if holders := [value for value in receivers if isinstance(value, Outside) and value.arguments]:
            others = (
                ANYTHING if len(holders) < len([value for value in receivers if not isinstance(value, Symbol)]) else ()
            )
            if name in libraries.GIVE_AN_ELEMENT:
                return merged([*(libraries.element_of(value, by_key=True) for value in holders), others])
            if name in libraries.GIVE_THE_SAME:
                return merged([holders, others])
        return merged(self._returned_by(value, receivers, file) for value in self.resolve(file, callee)) or ANYTHING

    def _argument(self, file: File, callee: int, position: int, parameter: int) -> Values:
        receivers, name = self._receivers(file, callee)
        if name == "then" and position == parameter == 0:
            return merged(map(libraries.awaited, receivers))
        visits = (name in libraries.VISIT_ELEMENTS and (parameter == 0 or "ort" in name)) or (
            name in libraries.FOLD and parameter == 1
        )
        if visits and any(isinstance(value, Outside) for value in receivers):
            return self._elements(receivers, by_key=False)
        found = []
        for symbol in symbols_in(self.meaning(file, callee)):
            owner = self.names.file(symbol.file)
            for at, type_ in self.names.definition(symbol).callbacks:
                if at == position and (parameters := owner.expressions[type_][2:])[parameter:]:
                    found.append(self.resolve(owner, parameters[parameter]))
        return merged(found) or ANYTHING

    def _is_only_a_name(self, value: Value) -> bool:
        """Whether it is a variable or alias that stands beside what it holds."""
        symbol = value.of if isinstance(value, Instance) else value
        return isinstance(symbol, Symbol) and self.names.definition(symbol).kind in (*VALUE_KINDS, "type")

    def _elements(self, values: Values, *, by_key: bool) -> Values:
        return (
            merged(libraries.element_of(value, by_key=by_key) for value in values if not self._is_only_a_name(value))
            or ANYTHING
        )

    def _own_type(self, file: File, number: int) -> list[Symbol]:
        symbol = Symbol(file.path, number)
        return self.names.owners(symbol) if self.names.definition(symbol).owner else [symbol]

    def _evaluate(self, file: File, expression: Expression) -> Values:
        match expression:
            case (records.MEMBER, receiver, name):
                return self._member_expression(file, receiver, name)
            case (records.FREE, name, context):
                return self.names.free(file, context, name)
            case (records.MODULE, specifier):
                return self.names.module(file, specifier)
            case (records.RESULT, callee):
                return self._result(file, callee)
            case (records.INSTANCE, type_):
                types = self.resolve(file, type_)
                return libraries.instances(
                    merged(
                        self.contents(self.whole(value)) or (value,) if isinstance(value, Module) else (value,)
                        for value in types
                    )
                )
            case (records.DEFINED, number):
                return (Symbol(file.path, number),)
            case (records.SELF, number):
                return tuple(Instance(symbol, is_self=True) for symbol in self._own_type(file, number)) or ANYTHING
            case (records.SUPER, number):
                return tuple(map(Super, self._own_type(file, number))) or ANYTHING
            case (records.GENERIC, base, *arguments):
                given = tuple(libraries.instances(self.resolve(file, argument)) for argument in arguments)
                return tuple(
                    value._replace(arguments=given) if isinstance(value, Outside) else value
                    for value in self.meaning(file, base)
                )
            case (records.UNION, *alternatives):
                return merged(self.meaning(file, alternative) or ANYTHING for alternative in alternatives)
            case (records.AWAITED, operand):
                return merged(map(libraries.awaited, self.resolve(file, operand)))
            case (records.ELEMENT | records.ITEM as tag, operand):
                return self._elements(self.resolve(file, operand), by_key=tag == records.ITEM)
            case (records.ARGUMENT, callee, position, parameter):
                return self._argument(file, callee, position, parameter)
            case (records.FUNCTION, result, *parameters):
                return (Callback(file.path, result, tuple(parameters)),)
            case (records.BUILT_IN,):
                return (Outside(file.reader, libraries.BUILT_IN, is_instance=True),)
            case (records.ROOT,):
                return (Outside(file.reader, ""),)
        return ANYTHING
