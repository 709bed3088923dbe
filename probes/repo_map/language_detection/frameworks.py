"""Tells frameworks from what manifests depend on."""

from collections.abc import Iterator

from codegenie_schemas.slices.language_detection import Framework
from codegenie_schemas.slices.manifests import Ecosystem, Manifest

# Each entry is a package, or `package=framework`. A package that ends in `*` is a prefix.
_ENTRIES: dict[Ecosystem, str] = {
    "npm": """
        @angular/core=angular @apollo/server=apollo @builder.io/qwik=qwik @grpc/grpc-js=grpc @hapi/hapi=hapi
        @nestjs/core=nestjs @prisma/client=prisma @remix-run/react=remix @sveltejs/kit=sveltekit astro drizzle-orm=drizzle
        electron ember-source=ember expo express fastify gatsby hono koa lit mongoose next=nextjs nuxt preact react
        react-native sequelize solid-js=solid svelte typeorm vue @docusaurus/core=docusaurus""",
    "pypi": """
        aiohttp apache-airflow=airflow celery django falcon fastapi flask grpcio=grpc litestar pyramid pyspark=spark
        sanic scrapy sqlalchemy starlette streamlit tensorflow torch=pytorch tornado""",
    "go": """
        github.com/gin-gonic/gin=gin github.com/go-chi/chi*=chi github.com/gofiber/fiber*=fiber
        github.com/gorilla/mux=gorilla github.com/labstack/echo*=echo github.com/spf13/cobra=cobra
        google.golang.org/grpc=grpc gorm.io/gorm=gorm sigs.k8s.io/controller-runtime=controller-runtime""",
    "cargo": "actix-web axum bevy diesel leptos rocket tauri tokio tonic=grpc warp",
    "maven": """
        com.android.application=android com.android.library=android com.sparkjava:*=sparkjava io.dropwizard:*=dropwizard
        io.grpc:*=grpc io.ktor*=ktor io.micronaut*=micronaut io.quarkus*=quarkus io.vertx:*=vertx
        org.apache.spark:*=spark org.hibernate.orm:*=hibernate org.hibernate:hibernate-core=hibernate
        org.springframework.boot*=spring-boot org.springframework:*=spring""",
    "nuget": """
        Grpc.*=grpc Microsoft.AspNetCore.*=aspnetcore Microsoft.EntityFrameworkCore*=entity-framework
        Microsoft.Maui.*=maui Microsoft.NET.Sdk.BlazorWebAssembly=blazor Microsoft.NET.Sdk.Web=aspnetcore""",
    "gem": "grape hanami jekyll rails railties=rails sidekiq sinatra",
    "composer": """
        cakephp/cakephp=cakephp drupal/core*=drupal laravel/framework=laravel slim/slim=slim
        symfony/framework-bundle=symfony yiisoft/yii2=yii""",
    "swift": "hummingbird vapor",
}
_PACKAGES = {
    ecosystem: {entry.partition("=")[0]: entry.rpartition("=")[2] for entry in entries.split()}
    for ecosystem, entries in _ENTRIES.items()
}
_PREFIXES = {
    ecosystem: {package[:-1]: name for package, name in packages.items() if package.endswith("*")}
    for ecosystem, packages in _PACKAGES.items()
}


def _framework_of(ecosystem: Ecosystem, package: str) -> str | None:
    by_prefix = (name for prefix, name in _PREFIXES[ecosystem].items() if package.startswith(prefix))
    return _PACKAGES[ecosystem].get(package) or next(by_prefix, None)


def frameworks(manifest: Manifest) -> Iterator[Framework]:
    """Each once, with the first dependency that shows it."""
    direct = (dependency for dependency in manifest.dependencies if not dependency.indirect)
    named = [(dependency.name, None if dependency.declared_in else dependency.line) for dependency in direct]
    seen = set()
    for package, line in [*named, *((plugin, None) for plugin in manifest.plugins)]:
        if (name := _framework_of(manifest.ecosystem, package)) and name not in seen:
            seen.add(name)
            yield Framework(name=name, package=package, path=manifest.path, line=line)
