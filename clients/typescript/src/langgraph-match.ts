/** LangGraph.js's conditions on values and namespaces, as its InMemoryStore reads them. */

import type { MatchCondition } from "@langchain/langgraph";

const operators = new Map<string, (field: unknown, operand: unknown) => boolean>([
  ["$eq", (field, operand) => field === operand],
  ["$ne", (field, operand) => field !== operand],
  ["$gt", (field, operand) => Number(field) > Number(operand)],
  ["$gte", (field, operand) => Number(field) >= Number(operand)],
  ["$lt", (field, operand) => Number(field) < Number(operand)],
  ["$lte", (field, operand) => Number(field) <= Number(operand)],
  ["$in", (field, operand) => Array.isArray(operand) && operand.includes(field)],
  ["$nin", (field, operand) => !Array.isArray(operand) || !operand.includes(field)],
]);

/** Reports whether a value passes a filter, which gives some of its fields a value or an object of operators. */
export function passesFilter(value: Record<string, unknown>, filter: Record<string, unknown>): boolean {
  return Object.entries(filter).every(([name, wanted]) => {
    if (typeof wanted !== "object" || wanted === null) {
      return value[name] === wanted;
    }
    return Object.entries(wanted).every(([operator, operand]) => operators.get(operator)?.(value[name], operand));
  });
}

/** Reports whether a namespace starts or ends with a path, in which `*` stands for any label. */
export function fitsCondition(namespace: string[], { matchType, path }: MatchCondition): boolean {
  const start = matchType === "prefix" ? 0 : namespace.length - path.length;
  return namespace.length >= path.length && path.every((label, i) => label === "*" || label === namespace[start + i]);
}
