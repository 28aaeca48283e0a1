/** kingdom-client. Its manual is docs/client.md, and index.d.ts describes each member. */

export { Kingdom } from "./kingdom.js";
export { Problem } from "./problem.js";
