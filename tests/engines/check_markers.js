// Prints what is wrong with the extras of a .glb's nodes, by a JSON Schema: check_markers.js SCHEMA HOUSE
import { readFileSync } from "node:fs";
import Ajv from "ajv/dist/2020.js";

const [schema, house] = process.argv.slice(2).map((path) => readFileSync(path));
const { nodes } = JSON.parse(house.subarray(20, 20 + house.readUInt32LE(12)));
const validate = new Ajv({ strictTypes: false, allErrors: true }).compile(JSON.parse(schema));
const faults = nodes.flatMap(({ name, extras }) => (validate(extras ?? {}) ? [] : [[name, validate.errors]]));
console.log(JSON.stringify(faults));
