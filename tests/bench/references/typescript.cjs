// Usage: node typescript.cjs FOLDER NODE_MODULES < places.json
// "Find all references" also gives the uses of every sibling implementation of an interface's method. Those are left
// out: a use counts if it resolves to the symbol, to a member that it overrides, or to one that implements it.
const fs = require('fs')
const path = require('path')
const [folder, packages] = process.argv.slice(2)
const ts = require(path.join(packages, 'typescript'))

const config = ts.getParsedCommandLineOfConfigFile(path.join(folder, 'tsconfig.json'), {}, { ...ts.sys, onUnRecoverableConfigFileDiagnostic() {} })
const service = ts.createLanguageService({
  ...ts.sys,
  useCaseSensitiveFileNames: () => true,
  getCompilationSettings: () => ({ target: ts.ScriptTarget.ESNext, strict: true, ...config.options }), // Its base may not be installed.
  getScriptFileNames: () => config.fileNames,
  getScriptVersion: () => '1',
  getScriptSnapshot: (file) => (fs.existsSync(file) ? ts.ScriptSnapshot.fromString(ts.sys.readFile(file)) : undefined),
  getDefaultLibFileName: ts.getDefaultLibFilePath,
})
const program = service.getProgram()
const checker = program.getTypeChecker()

function ancestors(declaration, found = new Set()) {
  found.add(declaration)
  for (const base of (declaration.heritageClauses ?? []).flatMap((clause) => clause.types)) {
    for (const other of checker.getTypeAtLocation(base).symbol?.declarations ?? []) if (!found.has(other)) ancestors(other, found)
  }
  return found
}

function isSibling(node, target) {
  const owner = target.parent.parent
  const owners = (checker.getSymbolAtLocation(node)?.declarations ?? []).map((declaration) => declaration.parent)
  const isRelated = (other) => !ts.isClassLike(other) || ancestors(owner).has(other) || ancestors(other).has(owner)
  return ts.isClassLike(owner) && owners.length > 0 && !owners.some(isRelated)
}

const references = JSON.parse(fs.readFileSync(0, 'utf8')).map(({ file, line, col }) => {
  const source = program.getSourceFile(path.join(folder, file))
  const position = source.getPositionOfLineAndCharacter(line - 1, col - 1)
  const target = ts.getTouchingPropertyName(source, position)
  return (service.getReferencesAtPosition(source.fileName, position) ?? []).flatMap(({ fileName, textSpan }) => {
    const user = program.getSourceFile(fileName)
    const node = ts.getTouchingPropertyName(user, textSpan.start)
    if (ts.findAncestor(node, ts.isJSDoc) || (ts.isPropertyAccessExpression(node.parent) && isSibling(node, target))) return []
    const place = user.getLineAndCharacterOfPosition(textSpan.start)
    return node.kind === ts.SyntaxKind.ThisKeyword ? [] : [[path.relative(folder, fileName), place.line + 1, place.character + 1]]
  })
})
const files = program.getSourceFiles().map((source) => path.relative(folder, source.fileName))
console.log(JSON.stringify({ files, references }))
