// Reads a trace with the importer of Chromium's trace viewer, which Go's sources carry, and prints
// each slice as JSON: node read_chrome.js VIEWER.html TRACE.json
'use strict';
const fs = require('fs');
const vm = require('vm');

const [viewer, trace] = process.argv.slice(2).map((path) => fs.readFileSync(path, 'utf8'));
const script = viewer.slice(viewer.indexOf('<script>') + '<script>'.length,
                            viewer.lastIndexOf('</script>'));
globalThis.window = globalThis;
globalThis.oboe = {};  // its streaming parser, which a trace that is already parsed does not use
for (const part of script.split(/(?='use strict';(?:tr\.|const global|\(function))/)) {
    try {
        vm.runInThisContext(part);
    } catch {
        // This part is of the user interface, and needs a browser.
    }
}

const model = new tr.Model();
const options = new tr.importer.ImportOptions();
options.showImportWarnings = false;
new tr.importer.Import(model, options).importTraces([JSON.parse(trace)]);
const slices = model.getAllThreads().flatMap((thread) => thread.sliceGroup.slices.map((slice) => ({
    thread: thread.name,
    name: slice.title,
    parent: slice.parentSlice?.title ?? null,
    ms: slice.duration,
})));
console.log(JSON.stringify({warnings: model.importWarnings, rows: slices}));
