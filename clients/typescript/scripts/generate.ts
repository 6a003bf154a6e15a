// Rewrites src/openapi.ts from the document that LOAM_BINARY, or else bin/loam, serves.

import { writeFileSync } from "node:fs";

import { startServer } from "../test/server.js";
import { generateTypes, typesFile } from "./openapi.js";

const server = await startServer();
try {
  writeFileSync(typesFile, await generateTypes(server.url));
} finally {
  await server.stop();
}
