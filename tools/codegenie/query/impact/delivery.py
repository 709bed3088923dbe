"""From files to the images that hold them, the workloads that run those, and the services that call them."""

from collections import defaultdict
from collections.abc import Collection

from codegenie.query.graph import Edge
from codegenie.query.impact.build_context import ignores, is_glob, selects
from codegenie.query.impact.layout import Layout, load_route
from codegenie.query.impact.nodes import Edges, Node
from codegenie.query.snapshot import Snapshot, with_folders
from codegenie_schemas.route import ImageInput, ImageUse, RouteImage


def image_node(image: RouteImage) -> Node:
    return Node("image", image.name, image.path, image.context)


def is_use_of(use: ImageUse, image: Node) -> bool:
    return use.image == image.name and use.context in (None, image.context)


def _fixed_folder(source: ImageInput) -> str:
    """The place under which all that it selects lies."""
    return next(at for at in with_folders(source.pattern) if not is_glob(ImageInput(at)))


class DeliveryRule:
    def __init__(self, snapshot: Snapshot, changed: Collection[str]) -> None:
        self._changed, self._layout = changed, snapshot.index.view(Layout)
        self._route = snapshot.index.view(load_route)
        self._sources: dict[str, list[tuple[RouteImage, ImageInput]]] = defaultdict(list)
        for image in self._route.images:
            for source in image.inputs:
                self._sources[_fixed_folder(source)].append((image, source))
        self._rebuilt: set[Node] = set()

    def _copies(self, file: str) -> Edges:
        for image, source in (pair for place in with_folders(file) for pair in self._sources.get(place, ())):
            if image_node(image) not in self._rebuilt and selects(source, file) and not ignores(image, file):
                at = f"{image.path}:{source.line}" if source.line else image.path
                yield Edge(image_node(image), f"{at} copies {file}")

    def _built_in(self, package: str) -> Edges:
        for image in self._route.images:
            for source in (source for source in image.inputs if source.built_by == package):
                reason = f"{image.path}:{source.line} copies {source.pattern}, which is built in that package"
                yield Edge(image_node(image), reason)

    def _defined_by(self, file: str) -> Edges:
        for image in self._route.images:
            if file == image.path or file in image.ignore_files:
                yield Edge(image_node(image), f"{file} defines the image")
        places = set(with_folders(file))
        for workload in self._route.workloads:
            node = Node("workload", workload.name, workload.path)
            for path in places.intersection(workload.definitions):
                yield Edge(node, f"{path} defines {workload.name}")
            for path in places.intersection(workload.mounts):
                yield Edge(node, f"{workload.name} is given {path} as it starts")

    def _from_image(self, node: Node) -> Edges:
        self._rebuilt.add(node)
        for image in self._route.images:
            if node.name in image.bases:
                yield Edge(image_node(image), f"{image.path} builds on that image")
        for workload in self._route.workloads:
            for use in (use for use in workload.runs if is_use_of(use, node)):
                yield Edge(Node("workload", workload.name, workload.path), f"{workload.name} runs {use.evidence}")

    def follow(self, node: Node) -> Edges:
        match node.kind:
            case "file" if node.path in self._changed:
                yield from self._defined_by(node.path)
                yield from self._copies(node.path)
            case "file" if not self._layout.is_only_a_test(node.path):  # Such a test is the same file as before.
                yield from self._copies(node.path)
            case "settings":
                yield from self._copies(self._layout.packages[node.path].manifest or node.path)
            case "some_code":
                yield from self._built_in(node.path)
            case "target":
                built = (image for image in self._route.images if image.name == node.name)
                yield from (Edge(image_node(image)) for image in built)
            case "image":
                yield from self._from_image(node)
            case "workload":
                for caller in self._route.callers:
                    if (caller.workload, caller.workload_path) == (node.name, node.path):
                        reason = f"{caller.name} calls {node.name} ({caller.said_in})"
                        yield Edge(Node("service", caller.name, caller.path), reason)
