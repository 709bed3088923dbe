"""`codegenie gather`."""

import json
import os
import time
from argparse import SUPPRESS, ArgumentParser, Namespace
from datetime import UTC, datetime
from pathlib import Path

from codegenie.bazel.install import BazelNotFound, find_or_install_bazel
from codegenie.bazel.locations import home_folder, path_digest
from codegenie.gather.again import recall, remember
from codegenie.gather.builder import Builder
from codegenie.gather.errors import CommandError, Exit
from codegenie.gather.inputs import input_modules
from codegenie.gather.output_folder import publish
from codegenie.gather.remote import ROLES, Remote
from codegenie.gather.request import Request
from codegenie.gather.run_record import make_run_record, run_file_name, summarize
from codegenie.gather.terminal import Progress, say
from codegenie.gather.workspace import Workspace
from codegenie.gather.written_files import check_output_folder, files_under
from codegenie.sources.errors import ConfigError, ListingError
from codegenie.sources.listing import DEFAULT_CONTEXT_FOLDER


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "path", nargs="?", type=Path, default=Path(), metavar="PATH", help="the folder (default: this one)"
    )
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help=f"where to write (default: PATH/{DEFAULT_CONTEXT_FOLDER})"
    )
    parser.add_argument(
        "--mode",
        choices=["fresh", "cached-only", "force-refresh"],
        default="fresh",
        help="rerun what changed (default); run no probe, and exit 3 on a miss; or rerun every probe",
    )
    parser.add_argument(
        "--profile", choices=["fast", "full"], default="fast", help="`full` also runs scanners and indexers"
    )
    parser.add_argument("--remote-cache", metavar="URL", help="a Bazel cache to share, over HTTP or gRPC")
    parser.add_argument(
        "--remote-executor", metavar="URL", help="a gRPC server that runs the actions, and is sent the files"
    )
    for module in input_modules():
        module.add_arguments(parser)
    parser.add_argument(
        "--bazel-flag", action="append", default=[], metavar="FLAG", help="one more flag for `bazel build`"
    )
    parser.add_argument("--again", action="store_true", help="take the other options from the last gather into DIR")
    parser.add_argument("--without-tools", action="store_true", help=SUPPRESS)  # For the MCP server.
    parser.add_argument("--strict", action="store_true", help="exit 1 if the gather is partial or an index is stale")
    parser.add_argument("--json", action="store_true", help="print the run record")


def _output_folder(root: Path, chosen: Path | None) -> Path:
    out = (chosen or root / DEFAULT_CONTEXT_FOLDER).resolve()
    if not chosen and out != root / DEFAULT_CONTEXT_FOLDER:
        message = f"{root / DEFAULT_CONTEXT_FOLDER} leads elsewhere, through a link in the repository"
        raise CommandError(Exit.BAD_ARGUMENTS, message, "say where to write with --out")
    check_output_folder(out)
    return out


def run(options: Namespace) -> Exit:
    started, clock = datetime.now(UTC), time.monotonic()
    root = options.path.resolve()
    if not root.is_dir():
        raise CommandError(Exit.BAD_ARGUMENTS, f"{options.path} is not a folder")
    out, workspace, progress = _output_folder(root, options.out), Workspace.of(root), Progress()
    if options.again:
        working_folder, earlier = recall(root, out)
        os.chdir(working_folder)
        vars(options).update(earlier)
    remotes = [Remote.parse(role, url) for role in ROLES if (url := getattr(options, f"remote_{role}"))]

    request = Request(root, {"profile": options.profile}, [("home", home_folder())], bazel_flags=options.bazel_flag)
    for module in input_modules():
        module.extend(request, options)

    def relist() -> bool:
        progress.show("Listing the files")
        return workspace.write(request.workspace_files(), request.module_additions())

    with workspace.locked():
        try:
            workspace.stand_for(root)
            relist()
            progress.clear()
            builder = Builder(find_or_install_bazel(), workspace, progress, request.bazel_flags, relist)
            for remote in remotes:
                builder.use_remote(remote)
            builder.build(options.mode)
        except (ListingError, BazelNotFound) as error:
            exit_code = Exit.BAD_ARGUMENTS if isinstance(error, ConfigError) else Exit.NO_CONTEXT
            raise CommandError(exit_code, error.message, error.hint) from None
        finally:
            progress.clear()
        built = {
            name: file
            for folder in request.output_folders(workspace.bazel_bin)
            for name, file in files_under(folder).items()
        }
        envelope = json.loads(Path(built["raw/envelope.json"]).read_bytes())
        record = make_run_record(root, out, options.mode, envelope, builder.spawns, started, time.monotonic() - clock)
        record["outside_folders"] = request.outside_folders(workspace.output_base)
        text = json.dumps(record, indent=2)
        publish(
            out,
            built,
            run_file_name(started),
            f"{text}\n".encode(),
            workspace.folder / f"copies-{path_digest(out)}.json",
        )
        remember(root, out, options, remotes)

    Workspace.delete_orphans()
    for warning in dict.fromkeys(builder.warnings):
        say(f"warning: {warning}")
    say(summarize(record | {"seconds": time.monotonic() - clock}, envelope))
    if options.json:
        print(text)
    return Exit.NOT_STRICT if options.strict and (record["probe_failures"] or record["stale_indexes"]) else Exit.OK
