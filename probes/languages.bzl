"""Made from tools/codegenie/syntax/languages.py by `tools/test tests/languages --update-golden`."""

FILES = {
    "go": ["**/*.go"],
    "gradle": ["**/build.gradle.kts", "**/settings.gradle.kts"],
    "java": ["**/*.java"],
    "javascript": ["**/*.cjs", "**/*.js", "**/*.jsx", "**/*.mjs"],
    "kotlin": ["**/*.kt", "**/*.kts"],
    "python": ["**/*.py", "**/*.pyi"],
    "rust": ["**/*.rs"],
    "svelte": ["**/*.svelte"],
    "typescript": ["**/*.cts", "**/*.mts", "**/*.ts", "**/*.tsx"],
    "vue": ["**/*.vue"],
}

GRAMMAR_WHEELS = ["tree_sitter", "tree_sitter_go", "tree_sitter_java", "tree_sitter_javascript", "tree_sitter_kotlin", "tree_sitter_python", "tree_sitter_rust", "tree_sitter_typescript"]

UNREAD_FILES = ["**/*.asm", "**/*.astro", "**/*.c", "**/*.c++", "**/*.cbl", "**/*.cc", "**/*.clj", "**/*.cljc", "**/*.cljs", "**/*.cob", "**/*.coffee", "**/*.cpp", "**/*.cr", "**/*.cs", "**/*.cshtml", "**/*.cu", "**/*.cuh", "**/*.cxx", "**/*.dart", "**/*.elm", "**/*.erl", "**/*.ex", "**/*.exs", "**/*.f", "**/*.f03", "**/*.f90", "**/*.f95", "**/*.fs", "**/*.fsi", "**/*.fsx", "**/*.groovy", "**/*.h", "**/*.hh", "**/*.hpp", "**/*.hrl", "**/*.hs", "**/*.hxx", "**/*.ipynb", "**/*.jl", "**/*.lua", "**/*.m", "**/*.ml", "**/*.mli", "**/*.mm", "**/*.nim", "**/*.php", "**/*.pl", "**/*.pm", "**/*.pyx", "**/*.r", "**/*.razor", "**/*.rb", "**/*.s", "**/*.scala", "**/*.sol", "**/*.swift", "**/*.vb", "**/*.zig"]

READ_FILES = [pattern for patterns in FILES.values() for pattern in patterns]
