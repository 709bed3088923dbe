import pytest

from codegenie.query import Trusted

# Each sample's files, and its routes as "METHOD PATH HANDLER".
SAMPLES = {
    "express": (
        {
            "app.ts": """import express from 'express'
import users from './users'
const BASE = '/api'
const app = express(), v1 = express.Router()
app.use(BASE + '/v1', auth, v1)
v1.use('/users', users)
app.route('/ping').get(ping).head(ping)
app.get('env'); axios.get('/remote', options); cache.get('/key', fallback)
""",
            "users.ts": "import { Router } from 'express'\nconst people = Router()\npeople.put(['/:id', '/me'], auth, wrap(api.save))\nexport default people\n",
        },
        ["GET /ping ping", "HEAD /ping ping", "PUT /api/v1/users/:id api.save", "PUT /api/v1/users/me api.save"],
    ),
    "fastify and koa": (
        {
            "a.js": "const app = require('fastify')()\napp.register(require('./b'), { prefix: '/b' })\n"
            "app.register(async (child) => { child.get('/in', inner) }, { prefix: '/c' })\n",
            "b.js": "module.exports = async function (fastify) {\n  fastify.route({ method: ['GET', 'POST'], url: '/x', handler: both })\n}\n",
            "k.js": "import Router from '@koa/router'\nconst a = new Router({ prefix: '/a' }), b = new Router()\nb.del('/z', drop)\na.use('/b', b.routes())\n",
        },
        ["GET /c/in inner", "GET /b/x both", "POST /b/x both", "DELETE /a/b/z drop"],
    ),
    "nest and next": (
        {
            "cats.ts": "@Controller('cats')\nexport class Cats {\n  @Get(':id')\n  @Guard()\n  one() {}\n  @Post() add() {}\n}\n",
            "web/package.json": '{"name": "web", "dependencies": {"next": "15"}}',
            "web/src/app/(shop)/cart/[id]/route.ts": "export function GET() {}\nexport const DELETE = () => 1\n",
            "web/src/app/page.tsx": "export default function Home() {}\n",
            "web/pages/api/old/index.js": "export default () => 1\n",
            "other/pages/about.tsx": "export default function About() {}\n",
        },
        [
            "GET /cats/:id Cats.one",
            "POST /cats Cats.add",
            "GET /cart/[id] GET",
            "DELETE /cart/[id] DELETE",
            "GET / default",
            "ANY /api/old default",
        ],
    ),
    "flask": (
        {
            "app.py": "from flask import Flask\ndef create():\n    app = Flask(__name__)\n    from shop import bp\n"
            "    app.register_blueprint(bp)\n    app.register_blueprint(bp, url_prefix='/v2')\n",
            "shop.py": "from flask import Blueprint\nbp = Blueprint('s', __name__, url_prefix='/shop')\n"
            "@bp.route('/<id>', methods=['PUT'])\ndef put(id): ...\n@mock.patch('a.b')\ndef test(): ...\n",
        },
        ["PUT /shop/<id> put", "PUT /v2/<id> put"],
    ),
    "fastapi": (
        {
            "main.py": "from fastapi import FastAPI\nfrom api import api as v1\napp = FastAPI()\napp.include_router(v1, prefix=settings.V1)\n",
            "api.py": "from fastapi import APIRouter\napi: APIRouter = APIRouter(prefix='/pets')\n@api.post('')\nasync def add(): ...\n",
        },
        ["POST /${settings.V1}/pets add"],
    ),
    "django": (
        {
            "urls.py": "from django.urls import include, path\nurlpatterns = [path('blog/', include('blog.urls')), path('a/', include([path('b/', b)]))]\n",
            "blog/__init__.py": "",
            "blog/urls.py": "urlpatterns = []\nurlpatterns += [re_path(r'^(?P<n>\\d+)$', views.Post.as_view())]\n",
        },
        ["ANY /a/b/ b", "ANY /blog/(?P<n>\\d+)$ views.Post"],
    ),
    "spring": (
        {
            "A.java": '@RequestMapping("/owners") class A {\n @GetMapping void all() {}\n'
            ' @RequestMapping(path = {"/a", "b"}, method = RequestMethod.PUT, produces = "x") void put() {}\n}\n',
            "B.kt": '@RequestMapping("/k")\nclass B {\n    @PostMapping(value = ["/{id}"])\n    fun add() {}\n}\n',
        },
        ["GET /owners A.all", "PUT /owners/a A.put", "PUT /owners/b A.put", "POST /k/{id} B.add"],
    ),
    "go": (
        {
            "go.mod": "module m\n",
            "gin.go": 'package m\nimport "github.com/gin-gonic/gin"\nfunc a() {\n r := gin.Default()\n v1 := r.Group("/v1")\n v1.GET("/a", auth, getA)\n more(v1.Group("/m"))\n}\n',
            "more.go": 'package m\nimport "github.com/gin-gonic/gin"\nfunc more(g *gin.RouterGroup) { g.POST("", h.Add) }\n',
            "chi.go": 'package m\nimport "github.com/go-chi/chi/v5"\nfunc b() {\n r := chi.NewRouter()\n'
            ' r.Route("/c", func(r chi.Router) { r.With(x).Put("/{id}", put) })\n r.Mount("/admin", admin())\n}\n'
            'func admin() chi.Router {\n r := chi.NewRouter()\n r.Get("/users", users)\n return r\n}\n',
            "echo.go": 'package m\nimport "github.com/labstack/echo/v4"\nfunc c() { e := echo.New(); e.Group("/e").DELETE("/:id", drop, auth) }\n',
            "std.go": 'package m\nimport "net/http"\nfunc d() {\n http.HandleFunc("GET /s/{id}", std)\n http.Handle("/any", any2)\n http.Post("/no", a, b)\n}\n',
        },
        [
            "GET /v1/a getA",
            "POST /v1/m h.Add",
            "PUT /c/{id} put",
            "GET /admin/users users",
            "DELETE /e/:id drop",
            "GET /s/{id} std",
            "ANY /any any2",
        ],
    ),
    "axum": (
        {
            "src/main.rs": 'mod api;\nfn main() { let app = Router::new().route("/", get(root)).nest("/api", api::routes()).layer(x); }\n',
            "src/api.rs": 'pub fn routes() -> Router { Router::new().route("/{id}", get(one).delete(a::drop)) }\n',
        },
        ["GET / root", "GET /api/{id} one", "DELETE /api/{id} a::drop"],
    ),
    "asp.net": (
        {
            "A.cs": '[Route("api/[controller]")] class CartsController {\n [HttpGet("{id}", Name = "n")] void One() {}\n'
            ' [HttpPost] [Route("new")] void Add() {}\n [HttpGet("/health")] void Health() {}\n}\n',
            "Program.cs": 'var items = app.MapGroup("/items").WithTags("a");\nitems.MapPut("/{id}", Save);\n',
        },
        [
            "GET /api/Carts/{id} CartsController.One",
            "POST /api/Carts/new CartsController.Add",
            "GET /health CartsController.Health",
            "PUT /items/{id} Save",
        ],
    ),
    "rails": (
        {
            "config/routes.rb": """Rails.application.routes.draw do
  root "home#index"
  namespace :admin do
    resources :stories, only: %i[index update] do
      post :pin, on: :member
      resource :cover, only: :show
    end
  end
  get "up" => "health#show"
end
"""
        },
        [
            *(
                "GET / home#index",
                "GET /admin/stories admin/stories#index",
                "PATCH /admin/stories/:id admin/stories#update",
            ),
            *("PUT /admin/stories/:id admin/stories#update", "POST /admin/stories/:id/pin admin/stories#pin"),
            *("GET /admin/stories/:story_id/cover admin/covers#show", "GET /up health#show"),
        ],
    ),
    "grpc": (
        {
            "a.proto": 'package a.v1;\nservice Bank {\n rpc Pay(A) returns (stream B) { option (http) = { get: "/x" }; }\n // rpc Old(A) returns (B);\n}\n'
        },
        ["RPC /a.v1.Bank/Pay Bank.Pay"],
    ),
}


@pytest.mark.parametrize("name", SAMPLES)
def test_routes_have_their_routers_prefixes(ask, name):
    files, expected = SAMPLES[name]
    answer = ask(files, "import_graph", "symbol_graph", "dep_graph").routes()
    assert sorted(f"{route.method} {route.path} {route.handler}" for route in answer.results) == sorted(expected)
    assert answer.confidence == Trusted()


def test_a_word_or_an_address_selects_routes(ask):
    context = ask(SAMPLES["express"][0], "import_graph", "symbol_graph")
    assert [[route.path for route in context.routes(word).results] for word in ("head", "/api/v1/users/7?a=b")] == [
        ["/ping"],
        ["/api/v1/users/:id"],
    ]


def test_a_framework_that_is_not_read_is_a_gap(ask):
    answer = ask({"a.py": "import tornado.web\n"}, "import_graph", "symbol_graph").routes()
    assert [(gap.code, gap.path) for gap in answer.confidence.gaps] == [("framework_not_read", "a.py")]


def test_a_change_names_the_routes_that_it_reaches(ask):
    files = SAMPLES["rails"][0] | {
        "app/controllers/health_controller.rb": "class HealthController\n  def show = Probe.new\nend\n"
    }
    radius = ask(files | {"app/models/probe.rb": "class Probe; end\n"}).blast_radius("app/models/probe.rb")
    assert [(found.name, found.path) for found in radius.results if found.kind == "route"] == [
        ("GET /up", "config/routes.rb")
    ]
