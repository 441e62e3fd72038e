import assert from "node:assert";
import { readFileSync } from "node:fs";

const module = await WebAssembly.compile(readFileSync(process.argv[2]));
const probes = WebAssembly.Module.exports(module).filter(({ name }) => name.startsWith("probe_"));
assert(probes.length > 0);
for (const { name } of probes) {
  console.log(name);
  // Each gets a fresh instance, so that no earlier probe has started rayon's pool for it.
  (await WebAssembly.instantiate(module)).exports[name]();
}
