// Builds the views into the Python package.

import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";

const OUT = "src/whyglass/static";

/** `import modules from "all:panels"` gives each module of js/panels by its name. */
const folders = {
  name: "folders",
  setup(bundler) {
    bundler.onResolve({ filter: /^all:/ }, ({ path }) => ({ path, namespace: "all" }));
    bundler.onLoad({ filter: /./, namespace: "all" }, ({ path }) => {
      const resolveDir = join("js", path.slice("all:".length));
      const files = readdirSync(resolveDir).filter((file) => file.endsWith(".tsx"));
      const imports = files.map((file, k) => `import m${k} from "./${file}";`);
      const entries = files.map((file, k) => `"${basename(file, ".tsx")}": m${k}`);
      return { resolveDir, contents: `${imports.join("")} export default {${entries}};` };
    });
  },
};

/** The licence of every library that went into the bundle. */
function notices(inputs) {
  const roots = inputs.map((input) => input.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/)?.[0]);
  return [...new Set(roots.filter(Boolean))].sort().map((root) => {
    const { name, version, license } = JSON.parse(readFileSync(join(root, "package.json")));
    const file = readdirSync(root).find((entry) => /^licen[cs]e/i.test(entry));
    const text = file ? readFileSync(join(root, file), "utf8").trim() : "";
    return `${name} ${version} (${license})\n\n${text}\n`;
  });
}

const { metafile, outputFiles } = await build({
  entryPoints: { views: "js/main.tsx", loader: "js/loader.ts", saved: "js/saved/main.tsx" },
  outdir: OUT,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2024",
  legalComments: "eof",
  metafile: true,
  write: false,
  plugins: [folders],
  logLevel: "warning",
});

const licences = notices(Object.keys(metafile.inputs)).join(`\n${"-".repeat(80)}\n\n`);
mkdirSync(OUT, { recursive: true });
for (const { path, text } of [
  ...outputFiles,
  { path: join(OUT, "LICENSES.txt"), text: licences },
]) {
  // A running kernel may read a file at any moment, so each one appears whole.
  writeFileSync(`${path}.${process.pid}`, text);
  renameSync(`${path}.${process.pid}`, path);
}
