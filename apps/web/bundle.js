// Puts the script, styles, fonts and WebAssembly module into one HTML file.
// usage: node bundle.js MODULE.wasm PAGE.html

import { createHash } from "node:crypto";
import { readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const [modulePath, pagePath] = process.argv.slice(2);
const pathOf = (name) => fileURLToPath(new URL(name, import.meta.url));
const read = (name) => readFileSync(pathOf(name), "utf8");

const packedModule = {
  name: "packed-module",
  setup(bundler) {
    bundler.onResolve({ filter: /^operations\.wasm\.gz$/ }, ({ path }) => ({
      path,
      namespace: "wasm",
    }));
    bundler.onLoad({ filter: /./, namespace: "wasm" }, () => ({
      contents: gzipSync(readFileSync(modulePath), { level: 9 }),
      loader: "binary",
    }));
  },
};

async function bundle(entry) {
  const { outputFiles } = await build({
    entryPoints: [pathOf(entry)],
    bundle: true,
    minify: true,
    write: false,
    target: "es2022",
    loader: { ".woff2": "dataurl", ".svg": "dataurl" },
    plugins: [packedModule],
  });
  return outputFiles[0].text;
}

/** Allows the page's own script and style and what is inside the file, and no request at all. */
function policy(script, style) {
  const digest = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
  return [
    "default-src 'none'",
    `script-src ${digest(script)} 'wasm-unsafe-eval'`,
    `style-src ${digest(style)}`,
    "font-src data:",
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ].join("; ");
}

/** These licences ask that their text go with each copy. */
function licences() {
  const fonts = ["@fontsource-variable/inter", "@fontsource/jetbrains-mono"];
  const files = [
    "bindings/node/NOTICE",
    "LICENSE",
    ...fonts.map((font) => `node_modules/${font}/LICENSE`),
  ];
  const texts = files.map((file) => read(`../../${file}`));
  return `<!--\n${texts.join("\n\n")}-->`;
}

const script = await bundle("page/main.ts");
const style = await bundle("page/styles/index.css");
const panels = readdirSync(pathOf("page/panels")).filter((name) => name.endsWith(".html"));
const parts = {
  policy: policy(script, style),
  logo: `data:image/svg+xml;base64,${btoa(read("page/logo.svg"))}`,
  style: `<style>${style}</style>`,
  panels: panels.map((name) => read(`page/panels/${name}`)).join(""),
  script: `<script>${script}</script>`,
  licences: licences(),
  version: /IDMILL_VERSION_STRING "(.+)"/.exec(read("../../include/idmill/version.h"))[1],
};
const page = read("page/index.html").replace(/{{(\w+)}}/g, (_, name) => parts[name]);

// A test or an installation may be reading the page while it is built again.
writeFileSync(`${pagePath}.new`, page);
renameSync(`${pagePath}.new`, pagePath);
