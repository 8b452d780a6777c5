// Writes the page without its data, which `hone view` appends, to standard output.
import { readdirSync, readFileSync } from "node:fs";
import { build } from "esbuild";

const { outputFiles } = await build({
  entryPoints: ["src/main.tsx", "src/style/all.css"],
  entryNames: "[name]",
  outdir: "dist",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  legalComments: "none",
  write: false,
});
const text = (ending) => outputFiles.find((file) => file.path.endsWith(ending)).text;

// Pages get passed on, and the libraries' terms ask that their notices go with them.
function licences() {
  const { packages } = JSON.parse(readFileSync("package-lock.json", "utf8"));
  return Object.entries(packages)
    .filter(([folder, entry]) => folder && !entry.dev && !folder.includes("esbuild"))
    .map(([folder]) => {
      const name = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
      return `${folder.replace("node_modules/", "")}\n${readFileSync(`${folder}/${name}`, "utf8")}`;
    })
    .join("\n");
}

const policy =
  "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:";

process.stdout.write(`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>hone</title>
<link rel="icon" href="data:,">
<!--
${licences()}-->
<style>${text(".css")}</style>
<script type="module">${text(".js")}</script>
<div id="app"><p class="empty">This page needs JavaScript, and a browser from 2023 or later.</p></div>
`);
