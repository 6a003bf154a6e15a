/** Memory for the Vercel AI SDK. It needs the packages `ai` and `zod`. */

export { memoryMiddleware, type MemoryOptions } from "./ai-middleware.js";
export { memoryTools, type MemoryToolOptions } from "./ai-tools.js";
