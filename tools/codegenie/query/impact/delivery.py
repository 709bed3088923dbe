"""From files to the images that hold them, the workloads that run those, and the services that call them."""

import re
from collections import defaultdict
from collections.abc import Collection

from codegenie.query.basis import Basis
from codegenie.query.graph import Edge
from codegenie.query.impact.build_context import copies, is_glob
from codegenie.query.impact.layout import Layout, load_route
from codegenie.query.impact.nodes import Edges, Node
from codegenie.query.snapshot import Snapshot, with_folders
from codegenie.syntax.roles import role_by_name
from codegenie_schemas.route import ImageInput, ImageUse, RouteImage, RouteWorkload

_HELMS_OWN = re.compile(
    r"(?:templates|charts|crds|ci|tests)/|(?:.*/)?[^/]*values[^/]*$|[^/]*\.(?:ya?ml|lock)$|\.helmignore$"
)
_TEST_FOLDER = re.compile(r"(?:^|/)(?:tests?|e2e|testdata|__(?:tests|mocks|snapshots)__)/")


def image_node(image: RouteImage) -> Node:
    return Node("image", image.name, image.path, image.context, image.variant)


def is_use_of(use: ImageUse, image: Node) -> bool:
    return use.image == image.name and use.context in (None, image.context) and use.variant in (None, image.variant)


def workload_node(workload: RouteWorkload) -> Node:
    return Node("workload", workload.name, workload.path, workload.project, workload.environment)


def heed_unknown_images(snapshot: Snapshot, basis: Basis, reached: Collection[Node]) -> None:
    """A workload may run a changed image under a name that nothing ties to it."""
    route = snapshot.index.view(load_route)
    changed = [image for image in route.images if image_node(image) in reached]
    is_any_unnamed = not all(image.is_named for image in changed)
    for workload in route.workloads if any(node.path.endswith(".go") for node in reached) else ():
        if any(image.startswith("ko:") for image in workload.untied):
            basis.gap("unknown_image", workload.path, f"what ko builds for {workload.name} in {{}} is not followed")
    for workload in route.workloads if changed else ():
        if workload.is_base or workload_node(workload) in reached:
            continue
        if workload.has_unknown_image or (workload.untied and is_any_unnamed):
            sentence = f"it is not known who builds the image that is run by {workload.name} in {{}}"
            basis.gap("unknown_image", workload.path, sentence)


def _may_be_read_by_chart(chart: str, file: str) -> bool:
    """Through `.Files`, which has all but the files that mean something to Helm itself."""
    folder = chart.removesuffix("Chart.yaml")
    is_inside = chart.endswith("Chart.yaml") and folder and file.startswith(folder)
    return bool(is_inside) and role_by_name(file) != "document" and not _HELMS_OWN.match(file, len(folder))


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
        self._workloads = [workload for workload in self._route.workloads if not workload.is_base]

    def _is_merely_copied(self, image: RouteImage, source: ImageInput, file: str) -> bool:
        """A document or a test, unless the image is made to serve or to run such files."""
        is_singled_out = source.pattern != file and source.pattern != image.context
        if self._layout.role_of(file) == "document":
            is_of_documents = is_singled_out and role_by_name(f"{source.pattern}/any") == "document"
            return not (image.ships_documents or is_of_documents)
        if self._layout.role_of(file) == "delivery":  # Such as a chart, which a build stage has no use for.
            return source.pattern == image.context and not source.in_final_stage
        if not (self._layout.is_only_a_test(file) or _TEST_FOLDER.search(file)):
            return False
        runs_tests = source.in_final_stage and (source.pattern == file or _TEST_FOLDER.search(f"{source.pattern}/"))
        return not (runs_tests or re.search(r"(?i)(?:^|[/._-])(?:tests?|e2e|cypress)(?:[/._-]|$)", image.path))

    def _copies(self, file: str) -> Edges:
        for image, source in (pair for place in with_folders(file) for pair in self._sources.get(place, ())):
            if image_node(image) not in self._rebuilt and copies(image, source, file):
                at = f"{image.path}:{source.line}" if source.line else image.path
                if not self._is_merely_copied(image, source, file):
                    yield Edge(image_node(image), f"{at} copies {file}")
                elif file in self._changed:
                    reason = f"{at} copies {file}, so it is built again, but what it runs stays the same"
                    yield Edge(image_node(image)._replace(is_unchanged=True), reason)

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
        for workload in self._workloads:
            node = workload_node(workload)
            for path in places.intersection(workload.definitions):
                yield Edge(node, f"{path} defines {workload.name}")
            for path in places.intersection(workload.mounts):
                yield Edge(node, f"{workload.name} is given {path} as it starts")
            if _may_be_read_by_chart(workload.path, file):
                yield Edge(node, f"the chart of {workload.name} may read {file}", "package")
            for path in places.intersection(workload.attached):
                yield Edge(node, f"{path} defines an object that {workload.name} uses or is selected by")

    def _from_image(self, node: Node) -> Edges:
        self._rebuilt.add(node)
        for image in self._route.images:
            if node.name in image.bases:
                yield Edge(image_node(image), f"{image.path} builds on that image")
        for workload in self._workloads:
            for use in (use for use in workload.runs if is_use_of(use, node)):
                yield Edge(workload_node(workload), f"{workload.name} runs {use.evidence}")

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
            case "image" if not node.is_unchanged:
                yield from self._from_image(node)
            case "workload":
                for caller in self._route.callers:
                    if (caller.workload, caller.workload_path) == (node.name, node.path):
                        reason = f"{caller.name} calls {node.name} ({caller.said_in})"
                        yield Edge(Node("service", caller.name, caller.path), reason)
