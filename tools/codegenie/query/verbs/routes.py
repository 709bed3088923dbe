"""`routes`."""

import re

from codegenie.query.answer import Answer
from codegenie.query.impact.layout import Layout
from codegenie.query.impact.routes import ServedRoute, all_routes
from codegenie.query.linking.stored import StoredCode
from codegenie.query.snapshot import Snapshot
from codegenie.query.usage import PARTLY_PARSED, records_basis, unread_files
from codegenie.query.verb import Tool, Verb

# The packages by which a file is seen to declare routes in a way that is not read.
_NOT_READ = re.compile(
    r"""(?x) @hapi/hapi | restify | elysia | h3 | @trpc/server | @sveltejs/kit | nuxt | @remix-run/(?:node|cloudflare)
    | @tanstack/\w+-start | aiohttp | tornado | sanic | falcon | pyramid | bottle | litestar | sinatra | grape
    | actix[-_]web | salvo | tide | quart | starlette\.routing | cherrypy | polka | itty-router | roda | hanami
    | github\.com/(?:julienschmidt/httprouter|kataras/iris.*) | io\.javalin.* | io\.vertx\.ext\.web | rocket | warp | poem | github\.com/beego/.* | (?:javax|jakarta)\.ws\.rs | io\.ktor\.server\.routing
    | io\.micronaut\.http\.annotation | org\.springframework\.web\.(?:reactive|servlet)\.function.*
    | Illuminate\.(?:Support\.Facades|Routing) | Symfony\.Component\.Routing.* | Slim.*"""
)
_READ = re.compile(
    r"express|fastify|@?koa.*|hono|@nestjs/common|fastapi|flask|django|axum|net/http|.*\.web\.bind\..*|Microsoft\.AspNetCore.*"
)
# A file that uses all the names of one row may serve requests with no router.
_WITHOUT_A_ROUTER = [
    ("createServer", "url"),
    ("createSecureServer", "url"),
    ("Bun", "serve"),
    ("Deno", "serve"),
    ("BaseHTTPRequestHandler",),
    ("SimpleHTTPRequestHandler", "path"),
    ("WebServlet",),
    ("HttpServer", "createContext"),
    ("HttpListener",),
]
_NO_SERVERS = (".ipynb", ".r", ".f", ".f90", ".sol")


def routes(snapshot: Snapshot, word: str | None = None) -> Answer[ServedRoute]:
    """The HTTP and gRPC routes, or those whose method, path, handler or file has a word."""
    index, basis = snapshot.index, records_basis(snapshot).uses("import_graph", losses=lambda _: False)
    code, tests = index.view(StoredCode), index.view(Layout).tests
    every, partial = index.view(all_routes), code.partial
    servers = {route.file for route in every}
    for package in index.column("SELECT DISTINCT package FROM outside_imports"):
        if _NOT_READ.fullmatch(package) or (partial and _READ.fullmatch(package)):
            importers = index.column("SELECT importer FROM outside_imports WHERE package = ?", package)
            servers.update(importers)
            if _NOT_READ.fullmatch(package):
                basis.gap("framework_not_read", importers[0], f"the routes of {package} are not read: {{}}")
    for path in index.column(
        "SELECT path FROM files WHERE path GLOB '*routes/*+server.[jt]s' OR path GLOB '*server/api/*.[jt]s'"
    ):
        if path not in servers and (
            "+server" in path or index.column("SELECT 1 FROM files WHERE path GLOB '*nuxt.config.*'")
        ):
            basis.gap("framework_not_read", path, "the routes that lie in {} are not read")
    for first, *others in _WITHOUT_A_ROUTER:
        for path in sorted(set(code.holders(first)).intersection(*map(code.holders, others)) - servers):
            if path not in tests:
                basis.gap("framework_not_read", path, "{} may serve requests with no router")
    for path in sorted(servers.intersection(partial)):
        basis.gap("parse_error", path, PARTLY_PARSED, partial[path])
    for path in unread_files(snapshot):
        if not path.lower().endswith(_NO_SERVERS):
            basis.gap("language_not_read", path, "the code of {} is not read")
    wanted = (word or "").lower()
    return basis.answer(
        route
        for route in every
        if wanted in f"{route.method} {route.path} {route.handler or ''} {route.file}".lower()
        or _serves(route, word or "")
    )


def _serves(route: ServedRoute, url: str) -> bool:
    """Whether a path such as `/items/7` fits the route's own, whose parameters stand for any segment."""
    wanted, own = url.partition("?")[0].strip("/").split("/"), route.path.strip("/").split("/")
    fits = (mine == theirs or bool(re.search(r"[:{<\[*(]", mine)) for mine, theirs in zip(own, wanted, strict=False))
    return url.startswith("/") and len(own) == len(wanted) and all(fits)


VERB = Verb(routes, "[WORD]", [Tool("list_routes")])
