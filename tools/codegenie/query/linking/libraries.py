"""What is known of the standard libraries' generic types, by their names in any language."""

from codegenie.query.linking.values import ANYTHING, Instance, Outside, Symbol, Unknown, Value, Values, merged


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


BUILT_IN = "[]"  # The name of every literal's type, and of arrays.
GLOBAL = "global"  # Stands before a name that nothing in its module binds.

# They stand for their first argument, or for any of them.
TRANSPARENT = _words(
    """Annotated Arc Awaited Box ClassVar Cow Final InstanceType Mapped MutexGuard NonNullable Omit Optional Partial Pick
    Pin Rc Readonly Ref RefMut Required Type optional shared_ptr type unique_ptr"""
)
UNION = "Union"
PROMISES = _words("Awaitable Future Promise PromiseLike Task ValueTask")
# They hold their last argument, and have none of its members.
CONTAINERS = PROMISES | _words(
    """[] Array ArrayList AsyncIterable AsyncIterator BTreeMap Collection Deque Dict Dictionary Generator HashMap HashSet
    ICollection IDictionary IEnumerable IList IQueryable IReadOnlyList Iterable Iterator List Map Mapping MutableList
    MutableMap Option Optional Queue ReadonlyArray ReadonlyMap ReadonlySet Record Result Sequence Set Span Stream Vec VecDeque
    WeakMap array deque dict frozenset list map set span unordered_map vector"""
)
# Their first argument is what they give, and not their last.
FIRST_HOLDERS = _words("Generator Result array")

GIVE_AN_ELEMENT = _words(
    """First FirstOrDefault Last Single SingleOrDefault at back expect find findLast first front get getFirst last orElse
    orElseThrow peek poll pop shift unwrap"""
)
GIVE_THE_SAME = _words(
    """OrderBy ToArray ToList Where as_mut as_ref clone concat filter findAny findFirst into_iter iter iter_mut reverse
    slice sort sorted splice stream toList toSorted"""
)
# They call a function with each element. Those that fold give it as the second argument.
VISIT_ELEMENTS = _words(
    """All Any First FirstOrDefault ForEach OrderBy Select SelectMany Where all allMatch any anyMatch every filter find
    findIndex findLast flatMap forEach for_each ifPresent map some sort toSorted"""
)
FOLD = _words("reduce reduceRight fold")

# What these make is a type that could be any other.
TYPE_MAKERS = _words("NewType ParamSpec TypeAlias TypeVar")
# A class is no more than it shows for extending these.
EMPTY_BASES = _words("ABC Generic Protocol object")


def element_of(value: Value, *, by_key: bool) -> Values:
    """To go through a map gives its keys or entries, so only its items are known."""
    if not (isinstance(value, Outside) and value.arguments and value.last in CONTAINERS):
        return ANYTHING
    if value.last in FIRST_HOLDERS:
        return value.arguments[0]
    return value.arguments[-1] if by_key or len(value.arguments) == 1 else ANYTHING


def awaited(value: Value) -> Values:
    is_promise = isinstance(value, Outside) and value.last in PROMISES
    return element_of(value, by_key=True) if is_promise else (value,)


def instances(types: Values) -> Values:
    return merged(map(instances_of, types)) or ANYTHING


def instances_of(value: Value) -> Values:
    if isinstance(value, Symbol):
        return (Instance(value),)
    if not isinstance(value, Outside):
        return ANYTHING if isinstance(value, Unknown) else (value,)
    if value.last in TYPE_MAKERS or (value.last == "Self" and not value.arguments):
        return ANYTHING
    if value.arguments and value.last == UNION:
        return merged(value.arguments)
    instance = value._replace(is_instance=True)
    if value.arguments and value.last in TRANSPARENT:
        return merged([value.arguments[0], [instance] if value.last in CONTAINERS else []])
    return (instance,)
