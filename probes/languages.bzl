"""Made from tools/codegenie/syntax/languages.py by `tools/test tests/languages --update-golden`."""

FILES = {
    "assembly": ["**/*.asm", "**/*.s"],
    "astro": ["**/*.astro"],
    "c": ["**/*.c", "**/*.h"],
    "cpp": ["**/*.c++", "**/*.cc", "**/*.cpp", "**/*.cxx", "**/*.hh", "**/*.hpp", "**/*.hxx", "**/*.inl", "**/*.ipp", "**/*.tcc"],
    "csharp": ["**/*.cs"],
    "css": ["**/*.css", "**/*.less", "**/*.sass", "**/*.scss"],
    "cuda": ["**/*.cu", "**/*.cuh"],
    "go": ["**/*.go"],
    "gradle": ["**/build.gradle.kts", "**/settings.gradle.kts"],
    "include": ["**/*.inc"],
    "java": ["**/*.java"],
    "javascript": ["**/*.cjs", "**/*.js", "**/*.jsx", "**/*.mjs"],
    "kotlin": ["**/*.kt", "**/*.kts"],
    "objective-c": ["**/*.m", "**/*.mm"],
    "php": ["**/*.php"],
    "protobuf": ["**/*.proto"],
    "python": ["**/*.py", "**/*.pyi"],
    "ruby": ["**/*.rb"],
    "rust": ["**/*.rs"],
    "starlark": ["**/*.bazel", "**/*.bzl", "**/*.star", "**/build", "**/workspace"],
    "svelte": ["**/*.svelte"],
    "typescript": ["**/*.cts", "**/*.mts", "**/*.ts", "**/*.tsx"],
    "vue": ["**/*.vue"],
}

GRAMMAR_WHEELS = ["tree_sitter", "tree_sitter_c_sharp", "tree_sitter_cpp", "tree_sitter_go", "tree_sitter_java", "tree_sitter_javascript", "tree_sitter_kotlin", "tree_sitter_php", "tree_sitter_python", "tree_sitter_ruby", "tree_sitter_rust", "tree_sitter_typescript"]

SKIMMED_FILES = ["**/*.asm", "**/*.aspx", "**/*.axaml", "**/*.bash", "**/*.c.in", "**/*.ejs", "**/*.erb", "**/*.es6", "**/*.gemspec", "**/*.gjs", "**/*.gohtml", "**/*.gql", "**/*.graphql", "**/*.gts", "**/*.h.in", "**/*.haml", "**/*.hbs", "**/*.hpp.in", "**/*.htm", "**/*.html", "**/*.i", "**/*.j2", "**/*.jbuilder", "**/*.jinja", "**/*.jinja2", "**/*.jsp", "**/*.jspf", "**/*.l", "**/*.liquid", "**/*.m", "**/*.marko", "**/*.mdx", "**/*.mm", "**/*.mustache", "**/*.njk", "**/*.phtml", "**/*.pug", "**/*.pyw", "**/*.rake", "**/*.ru", "**/*.s", "**/*.sh", "**/*.slim", "**/*.styl", "**/*.templ", "**/*.tf", "**/*.thor", "**/*.tmpl", "**/*.twig", "**/*.wsgi", "**/*.xaml", "**/*.xhtml", "**/*.y", "**/*.zsh", "**/rakefile", "**/sconscript", "**/sconstruct"]

UNREAD_FILES = ["**/*.cbl", "**/*.clj", "**/*.cljc", "**/*.cljs", "**/*.cob", "**/*.coffee", "**/*.cr", "**/*.cshtml", "**/*.dart", "**/*.elm", "**/*.erl", "**/*.ex", "**/*.exs", "**/*.f", "**/*.f03", "**/*.f90", "**/*.f95", "**/*.fs", "**/*.fsi", "**/*.fsx", "**/*.groovy", "**/*.hrl", "**/*.hs", "**/*.ipynb", "**/*.jl", "**/*.lua", "**/*.ml", "**/*.mli", "**/*.nim", "**/*.pl", "**/*.pm", "**/*.pxd", "**/*.pxi", "**/*.pyx", "**/*.r", "**/*.razor", "**/*.scala", "**/*.sol", "**/*.swift", "**/*.vb", "**/*.zig"]

READ_FILES = [pattern for patterns in FILES.values() for pattern in patterns]
