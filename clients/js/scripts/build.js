// Compiles src into dist, as ES modules and as CommonJS. The linters check the types.

import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import ts from "typescript";

const folder = fileURLToPath(new URL("..", import.meta.url));
const [source, dist] = [join(folder, "src"), join(folder, "dist")];
const { config } = ts.readConfigFile(join(folder, "tsconfig.json"), ts.sys.readFile);
const project = ts.parseJsonConfigFileContent({ ...config, include: ["src"] }, ts.sys, folder);

/** @type {(format: string, name: string, text: string) => void} */
function write(format, name, text) {
  const path = join(dist, format, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

rmSync(dist, { recursive: true, force: true });
const output = { noEmit: false, noCheck: true, declaration: true, rootDir: source, outDir: dist };
const options = { ...project.options, ...output };
const program = ts.createProgram(project.fileNames, options);
const emitted = program.emit(undefined, (path, text) => {
  write("esm", relative(dist, path), text);
  // The declarations are the same for both formats.
  if (/\.d\.c?ts$/.test(path)) write("cjs", relative(dist, path), text);
});
const faults = [...program.getSyntacticDiagnostics(), ...emitted.diagnostics];
if (faults.length > 0) {
  console.error(ts.formatDiagnostics(faults, ts.createCompilerHost(options)));
  process.exit(1);
}

const { target } = options;
const compilerOptions = { target, module: ts.ModuleKind.CommonJS, esModuleInterop: true };
for (const fileName of project.fileNames) {
  const compiled = ts.transpileModule(readFileSync(fileName, "utf8"), {
    fileName,
    compilerOptions,
  });
  write("cjs", relative(source, fileName).replace(/ts$/, "js"), compiled.outputText);
}
write("cjs", "package.json", '{ "type": "commonjs" }\n');
