// Reads {positions, indices, settings, start, goals} from the file that is named, and bakes a navigation mesh.
// Prints, for each goal's name, where the best path from the start ends, or null if there is none.
import { readFileSync } from "node:fs";
import { init, NavMeshQuery } from "recast-navigation";
import { generateSoloNavMesh } from "recast-navigation/generators";

const { positions, indices, settings, start, goals } = JSON.parse(readFileSync(process.argv[2], "utf-8"));
const asVector = ([x, y, z]) => ({ x, y, z });

await init();
const { success, navMesh, error } = generateSoloNavMesh(positions, indices, settings);
if (!success) throw new Error(error);

const query = new NavMeshQuery(navMesh, { maxNodes: 16384 });
const ends = {};
for (const [name, goal] of Object.entries(goals)) {
  const end = query.computePath(asVector(start), asVector(goal)).path.at(-1);
  ends[name] = end ? [end.x, end.y, end.z] : null;
}
console.log(JSON.stringify(ends));
