from tests.support.manifests import by_path, dependencies


def pom(artifact, body="", parent=None):
    coordinates = "<groupId>acme</groupId><artifactId>{}</artifactId><version>${{revision}}</version>"
    own = (
        f"<parent>{coordinates.format(parent)}</parent><artifactId>{artifact}</artifactId>"
        if parent
        else coordinates.format(artifact)
    )
    return f"<project>{own}{body}</project>"


def needs(*entries):
    items = (
        f"<dependency><groupId>x</groupId><artifactId>{name}</artifactId>{rest}</dependency>" for name, rest in entries
    )
    return f"<dependencies>{''.join(items)}</dependencies>"


def test_go_requires_with_their_replacements(gather):
    text = """\
module "example.com/app"
require (
    a v1.0.0 // indirect; kept
    b v1.0.0 // not indirect
    c v1.0.0
    broken
)
exclude d v1.0.0
replace (
    a v0.9.0 => ./unused
    b => ./b
    c=>fork v2.0.0
)
"""
    context = gather({"go.mod": text}, "manifests")
    assert dependencies(context, "go.mod", "name", "indirect", "folder", "condition") == [
        ("a", True, None, None),
        ("b", False, "b", None),
        ("c", False, None, "replaced by fork v2.0.0"),
    ]
    assert context.warnings("manifests") == [("parse_error", "go.mod", 6)]


def test_cargo_members_inherit(gather):
    files = {
        "Cargo.toml": '[workspace]\nmembers = ["crates/*"]\nexclude = ["crates/old"]\npackage.version = "2.0.0"\n'
        '[workspace.dependencies]\nnick = { package = "real", version = "1" }\nutil = { path = "util" }\n',
        "crates/a/Cargo.toml": '[package]\nname = "a"\nversion.workspace = true\n[dependencies]\n'
        "nick = { workspace = true, optional = true }\n[target.wasm.dev-dependencies]\nutil.workspace = true\n",
        "crates/old/Cargo.toml": '[package]\nname = "old"\n',
        "util/Cargo.toml": '[package]\nname = "util"\nversion.workspace = true\n',
    }
    context = gather(files, "manifests")
    assert context.raw("manifests")["workspaces"][0]["members"] == ["crates/a", "util"]
    assert by_path(context)["util/Cargo.toml"]["version"] == "2.0.0"
    assert dependencies(context, "crates/a/Cargo.toml", "name", "constraint", "scope", "folder", "condition") == [
        ("real", "1", "optional", None, None),
        ("util", "", "dev", "util", "wasm"),
    ]


def test_maven_inheritance_boms_and_unknowns(gather):
    bom_import = needs(("bom", "<version>${revision}</version><scope>import</scope>")).replace(">x<", ">acme<")
    managed = needs(("managed", "<version>3</version><scope>test</scope>"), ("unused", "<version>1</version>"))
    plugin = f"<build><plugins><plugin><artifactId>p</artifactId>{needs(('of-plugin', ''))}</plugin></plugins></build>"
    own = needs(
        ("managed", ""),
        ("outside", "<optional>true</optional>"),
        ("loop", "<version>${loop}</version><scope>provided</scope>"),
        ("sibling", "<version>${project.version}</version>"),
    )
    files = {
        "pom.xml": pom(
            "root",
            "<modules><module>api</module></modules><properties><revision>7</revision><v>1</v><loop>${loop}${loop}</loop>"
            f"</properties><dependencyManagement>{bom_import}</dependencyManagement>"
            + needs(("inherited", "<version>${v}</version>")),
        ),
        "bom/pom.xml": pom("bom", f"<dependencyManagement>{managed}</dependencyManagement>"),
        "api/pom.xml": pom("api", f"<properties><v>2</v></properties>{own}{plugin}", parent="root"),
    }
    context = gather(files, "manifests")
    api = by_path(context)["api/pom.xml"]
    assert (api["name"], api["version"], api["workspace"], api["outputs"]) == (
        "acme:api",
        "7",
        ".",
        ["target/api-7.jar"],
    )
    assert dependencies(context, "api/pom.xml") == [
        ("x:managed", "3", "test"),
        ("x:outside", None, "optional"),
        ("x:loop", None, "build"),
        ("x:sibling", "7", "runtime"),
        ("x:inherited", "2", "runtime"),
    ]


def test_poms_that_are_each_others_parent_are_read(gather):
    files = {"a/pom.xml": pom("a", needs(("one", "")), "b"), "b/pom.xml": pom("b", parent="a")}
    assert dependencies(gather(files, "manifests"), "b/pom.xml", "name") == [("x:one",)]


def test_groovy_notations(gather):
    script = """\
ext { v = '1.0'; versions = [m: '2.0'] }
def computed = latest()
def pattern = ~/[({]/
dependencies {
    implementation "a:interpolated:$v", "a:mapped:${versions.m}",
        'a:summed:' + fromFile
    /* api 'a:commented:1' */
    testImplementation group: 'a', name: 'labelled', version: v
    compileOnly("a:unknown:$computed") { exclude group: 'a', module: 'excluded' }
    api platform('a:bom:3'), files('x.jar')
    runtimeOnly 'a:classified:4:linux@zip'
    constraints { api 'a:constrained:1' }
    if (flag) { api('a:strict') { version { strictly '5' } } }
    implementation helper()
}
"""
    context = gather({"build.gradle": script, "gradle.properties": "fromFile = 9\n"}, "manifests")
    assert dependencies(context, "build.gradle") == [
        ("a:interpolated", "1.0", "runtime"),
        ("a:mapped", "2.0", "runtime"),
        ("a:summed", "9", "runtime"),
        ("a:labelled", "1.0", "test"),
        ("a:unknown", None, "build"),
        ("a:bom", "3", "runtime"),
        ("a:classified", "4", "runtime"),
        ("a:strict", "5", "runtime"),
    ]
    assert context.warnings("manifests") == [("not_static", "build.gradle", 14)]


def test_a_kotlin_build_with_catalogs_shared_blocks_and_conventions(gather):
    files = {
        "settings.gradle.kts": 'include(\n  ":app",\n  ":core-util",\n)\nproject(":core-util").projectDir = file("libs/util")\n',
        "gradle/libs.versions.toml": '[versions]\nk = { strictly = "2" }\n[libraries]\n'
        'k-one = { module = "k:one", version.ref = "k" }\nk_two = "k:two:3"\n[bundles]\nall = ["k-one", "k-two"]\n',
        "build.gradle.kts": 'allprojects { group = "acme" }\nsubprojects { dependencies { "testImplementation"("t:shared:1") } }\n',
        "buildSrc/src/main/kotlin/common.gradle.kts": 'dependencies { api("c:convention:1") }\n',
        "gradle/more.gradle": "dependencies { api 'm:applied:1' }\n",
        "app/build.gradle.kts": 'plugins { id("common"); id("unused") apply false }\napply(from = "$rootDir/gradle/more.gradle")\n'
        'val v: String = "4"\njava { toolchain { languageVersion.set(JavaLanguageVersion.of(21)) } }\n'
        'dependencies {\n  implementation(libs.bundles.all)\n  api(projects.coreUtil)\n  api("p", "positional", v)\n}\n',
    }
    context = gather(files, "manifests")
    app = by_path(context)["app/build.gradle.kts"]
    assert (app["name"], app["engines"], app["plugins"]) == ("acme:app", {"java": "21"}, ["common"])
    assert sorted(dependencies(context, "app/build.gradle.kts", "name", "constraint", "folder")) == [
        ("acme:core-util", "", "libs/util"),
        ("c:convention", "1", None),
        ("k:one", "2", None),
        ("k:two", "3", None),
        ("m:applied", "1", None),
        ("p:positional", "4", None),
        ("t:shared", "1", None),
    ]
    assert dependencies(context, "build.gradle.kts") == context.warnings("manifests") == []


def test_msbuild_props_chain_and_central_versions(gather):
    files = {
        "Directory.Build.props": '<Project><Import Project="eng\\Versions.props"/><ItemGroup>'
        '<PackageReference Include="Analyzer" Version="$(V)" PrivateAssets="All"/></ItemGroup></Project>',
        "eng/Versions.props": "<Project><PropertyGroup><V>1.0</V></PropertyGroup></Project>",
        "src/Directory.Build.props": "<Project><Import Project=\"$([MSBuild]::GetPathOfFileAbove('Directory.Build.props', "
        "'$(MSBuildThisFileDirectory)../'))\"/></Project>",
        "Directory.Packages.props": '<Project><ItemGroup><PackageVersion Include="central" Version="$(v).1"/></ItemGroup></Project>',
        "src/A/A.csproj": '<Project Sdk="Microsoft.NET.Sdk"><ItemGroup><PackageReference Include="Central"/>'
        '<PackageReference Include="Child"><Version>2</Version></PackageReference>'
        '<PackageReference Include="Unknown" Version="$(Nowhere)"/><ProjectReference Include="..\\B\\B.fsproj"/></ItemGroup></Project>',
        "old/packages.config": '<packages><package id="Old" version="3" developmentDependency="true"/></packages>',
    }
    context = gather(files, "manifests")
    assert dependencies(context, "src/A/A.csproj", "name", "constraint", "scope", "folder") == [
        ("Analyzer", "1.0", "build", None),
        ("Central", "1.0.1", "runtime", None),
        ("Child", "2", "runtime", None),
        ("Unknown", None, "runtime", None),
        ("B", "", "runtime", "src/B"),
    ]
    assert dependencies(context, "old/packages.config") == [("Old", "3", "dev")]


def test_gemfile_groups_and_gemspec(gather):
    gemfile = """\
ruby "3.3.0"
gem "rails", "~> 7.1", ">= 7.1.2", require: false
# gem "commented"
group :development, :test do
  gem "debug", platforms: %i[mri]
end
gem 'capybara', :group => :test
gem "own", path: "gems/own"
gem "later", ENV["V"]
%w[a b].each { |name| gem name }
"""
    gemspec = 'Gem::Specification.new do |s|\n  s.name = "own".freeze\n  s.add_development_dependency "rake", ["~> 13"]\nend\n'
    context = gather(
        {"Gemfile": gemfile, "gems/own/x.gemspec": gemspec, "bad/Gemfile": "group :a do\n gem (\n"}, "manifests"
    )
    assert dependencies(context, "Gemfile") == [
        ("rails", "~> 7.1, >= 7.1.2", "runtime"),
        ("debug", "", "dev"),
        ("capybara", "", "test"),
        ("own", "", "runtime"),
        ("later", None, "runtime"),
    ]
    assert dependencies(context, "gems/own/x.gemspec") == [("rake", "~> 13", "dev")]
    assert [(each["name"], each["engines"]) for each in by_path(context).values()] == [
        (None, {"ruby": "3.3.0"}),
        ("own", {}),
    ]
    assert [each[:2] for each in context.warnings("manifests")] == [
        ("not_static", "Gemfile"),
        ("parse_error", "bad/Gemfile"),
    ]


def test_swift_requirements(gather):
    text = """\
// swift-tools-version:5.9
let package = Package(name: "App", dependencies: [
    .package(url: "https://example.com/A.git", .upToNextMinor(from: "1.2.0")),
    // .package(url: "https://example.com/commented", from: "1.0.0"),
    .package(url: "git@example.com:acme/b", "1.0.0"..<"3.0.0"),
    .package(url: "https://example.com/c", branch: "main"),
    .package(path: "Modules/D"),
    .package(url: base + "/e", exact: "1.0.0"),
], targets: [.target(name: "T", dependencies: [.product(name: "A", package: "A")])])
"""
    context = gather({"Package.swift": text}, "manifests")
    assert dependencies(context, "Package.swift", "name", "constraint") == [
        ("a", "~1.2.0"),
        ("b", ">=1.0.0 <3.0.0"),
        ("c", "branch main"),
        ("d", ""),
    ]
    assert context.warnings("manifests") == [("not_static", "Package.swift", 8)]


def manifest_at(gather, files, path):
    return next(each for each in gather(files, "manifests").raw("manifests")["manifests"] if each["path"] == path)


def test_maven_config_overrules_the_properties_of_a_pom(gather):
    files = {
        ".mvn/maven.config": "-B -Drevision=7.1\n# -Drevision=0\n",
        "api/pom.xml": pom("api", "<properties><revision>1</revision></properties>"),
    }
    assert manifest_at(gather, files, "api/pom.xml")["version"] == "7.1"


def test_a_gradle_catalog_may_be_declared_in_the_settings(gather):
    settings = """dependencyResolutionManagement { versionCatalogs { create("libs") {
        version("web", "2.0")
        library("log", "x:log:1.0")
        library("web-core", "x", "web").versionRef("web")
        library("json", "x", "json").version("3.0")
        bundle("served", listOf("web-core", "json"))
    } } }"""
    script = "dependencies {\n api(libs.log)\n api(libs.bundles.served)\n}"
    found = manifest_at(gather, {"settings.gradle.kts": settings, "build.gradle.kts": script}, "build.gradle.kts")
    constraints = {each["name"]: each["constraint"] for each in found["dependencies"]}
    assert constraints == {"x:log": "1.0", "x:web": "2.0", "x:json": "3.0"}
