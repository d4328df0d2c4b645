// Prints the Khronos validator's errors and warnings for the .glb that is named.
import { readFileSync } from "node:fs";
import validator from "gltf-validator";

const WARNING = 1; // errors have severity 0; notes and hints have more

const report = await validator.validateBytes(new Uint8Array(readFileSync(process.argv[2])), { maxIssues: 0 });
console.log(JSON.stringify(report.issues.messages.filter((message) => message.severity <= WARNING)));
