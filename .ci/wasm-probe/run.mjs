import assert from "node:assert";
import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
const probes = Object.entries(instance.exports).filter(([name]) => name.startsWith("probe_"));
assert(probes.length > 0);
for (const [name, probe] of probes) {
  console.log(name);
  probe();
}
