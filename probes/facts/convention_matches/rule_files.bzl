"""Where conventions are declared, for the extractor that applies them and the probe that reports them."""

RULE_FILES = [
    "%s/conventions/**/*.%s" % (folder, extension)
    for folder in [".codegenie", "@home", "@policy/**"]
    for extension in ["yaml", "yml"]
]
