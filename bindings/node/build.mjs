// Writes dist/ from src/ and the WebAssembly modules. scripts/node runs it.
// usage: node build.mjs MODULES_FOLDER

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const pathOf = (name) => fileURLToPath(new URL(name, import.meta.url));
const write = (name, text) => writeFileSync(pathOf(`dist/${name}`), text);

// As text inside scripts, the modules survive any bundler with no set-up.
const literalOf = (name) => `"${readFileSync(join(process.argv[2], name), "base64")}"`;

/** Supplies the modules that src/built.d.ts declares. */
function built(platform, format) {
  const contents = {
    "built:host": `export * from "./host/${platform}";`,
    "built:ids.wasm": `export default () => ${literalOf("ids.wasm")};`,
    // Node reads this one at its first use, and a bundler drops it where it has none.
    "built:operations.wasm": `export default () => ${
      format === "cjs" ? 'require("./operations.cjs")' : "base64"
    };${format === "cjs" ? "" : 'import base64 from "./operations.mjs";'}`,
  };
  return {
    name: "built",
    setup(bundler) {
      bundler.onResolve({ filter: /^built:/ }, ({ path }) => ({ path, namespace: "file-like" }));
      bundler.onResolve({ filter: /^\.\/operations\.[cm]js$/ }, () => ({ external: true }));
      bundler.onLoad({ filter: /./, namespace: "file-like" }, ({ path }) => ({
        contents: contents[path],
        resolveDir: pathOf("src"),
      }));
    },
  };
}

const bundle = (platform, format, name) =>
  build({
    absWorkingDir: pathOf("."),
    entryPoints: [`src/${platform}.ts`],
    outfile: `dist/${name}`,
    bundle: true,
    target: "es2022",
    platform,
    format,
    plugins: [built(platform, format)],
  });

rmSync(pathOf("dist"), { recursive: true, force: true });
mkdirSync(pathOf("dist"));
execFileSync(
  "tsc",
  [
    "--project",
    pathOf("."),
    "--noCheck",
    "--emitDeclarationOnly",
    "--outDir",
    pathOf("dist/types"),
  ],
  { stdio: "inherit" },
);
write("LICENSE", ["../../LICENSE", "NOTICE"].map((name) => readFileSync(pathOf(name))).join("\n"));
write("operations.cjs", `module.exports = ${literalOf("operations.wasm")};\n`);
write("operations.mjs", `export default ${literalOf("operations.wasm")};\n`);
// `import` and `require` share one copy, so that a program's ids have one order.
write("node.mjs", 'export * from "./node.cjs";\nexport { default } from "./node.cjs";\n');
await bundle("browser", "esm", "browser.mjs");
await bundle("node", "esm", "node-bundler.mjs");
await bundle("node", "cjs", "node.cjs");
