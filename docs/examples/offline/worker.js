// A strong bot thinks for seconds, so the engine runs here and not on the page's thread.
import { loadPyodide } from "../node_modules/pyodide/pyodide.mjs";
import { startEngine } from "./engine.js";

const server = new URL(import.meta.url).searchParams.get("server");
const download = fetch(`${server}/api/engine.zip`).then((response) => response.arrayBuffer());
const engine = Promise.all([loadPyodide(), download]).then((parts) => startEngine(...parts));

onmessage = async ({ data, ports: [reply] }) => {
  try {
    reply.postMessage((await engine)(...data));
  } catch (error) {
    reply.postMessage({ error: { detail: `The engine failed: ${error.message}` } });
  }
};
