// Prints the file-to-file imports that the TypeScript compiler finds in a folder, as a JSON list of [from, to].
// Usage: node compiler_edges.cjs TYPESCRIPT_PACKAGE FOLDER
const path = require("node:path");
const ts = require(path.resolve(process.argv[2]));

const root = path.resolve(process.argv[3]);
const extensions = [".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"];
const files = ts.sys.readDirectory(root, extensions, ["**/node_modules"], ["**/*", "**/.*", "**/.*/**/*"]);
const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic() {} };

const filesOfConfig = new Map();
for (const file of files) {
  const found = ts.findConfigFile(path.dirname(file), ts.sys.fileExists);
  const config = found?.startsWith(root + path.sep) ? found : "";
  if (!filesOfConfig.has(config)) filesOfConfig.set(config, []);
  filesOfConfig.get(config).push(file);
}

const edges = [];
for (const [config, rootNames] of filesOfConfig) {
  const stated = config ? ts.getParsedCommandLineOfConfigFile(config, {}, host).options : {};
  const options = { ...stated, allowJs: true, noLib: true, noResolve: true, types: [] };
  if (ts.getEmitModuleResolutionKind(options) === ts.ModuleResolutionKind.Classic) {
    options.moduleResolution = ts.ModuleResolutionKind.Node10;
  }
  options.resolveJsonModule = true;
  const program = ts.createProgram({ rootNames, options });
  for (const file of rootNames) {
    const source = program.getSourceFile(file);
    const targets = source.referencedFiles.map((it) => ts.resolveTripleslashReference(it.fileName, file));
    program.forEachResolvedModule((found) => targets.push(found.resolvedModule?.resolvedFileName), source);
    for (const target of new Set(targets)) {
      if (target?.startsWith(root + path.sep) && target !== file && ts.sys.fileExists(target)) {
        edges.push([path.relative(root, file), path.relative(root, target)]);
      }
    }
  }
}
console.log(JSON.stringify(edges));
