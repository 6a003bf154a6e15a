// Turns a server's OpenAPI document into the text of src/openapi.ts.

import openapiTS, { astToString } from "openapi-typescript";

export const typesFile = new URL("../src/openapi.ts", import.meta.url);

const heading = "// Generated from the server's OpenAPI document by `npm run generate`. Do not edit.\n\n";

/** The document leaves these optional, since a file to import may lack them. A stored memory has them all. */
const storedFields = ["id", "kind", "scope", "status", "recorded_at"];

export async function generateTypes(server: string): Promise<string> {
  const response = await fetch(server + "/v1/openapi.json");
  const document = JSON.parse(await response.text(), simplify);
  for (const name of ["Memory", "Result"]) {
    document.components.schemas[name].required.push(...storedFields);
  }
  return heading + astToString(await openapiTS(document, { defaultNonNullable: false }));
}

/** Drops null, which the server takes as a field left out and never sends, and the headers that all routes share. */
function simplify(name: string, value: unknown): unknown {
  if (name === "type" && Array.isArray(value)) {
    const types = value.filter((type) => type !== "null");
    return types.length === 1 ? types[0] : types;
  }
  if (name === "parameters" && Array.isArray(value)) {
    return value.filter((parameter) => parameter.in !== "header");
  }
  return value;
}
