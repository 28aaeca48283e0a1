// Runs Kingdom's engine under Pyodide. It works in a web worker, and under Node.

// Only JSON text crosses between the two languages.
const BRIDGE = `
import json
from engine import LocalGame, Refusal

game = None

def call(request):
    global game
    method, arguments = json.loads(request)
    try:
        if method == "new":
            game, result = LocalGame(*arguments), None
        elif method in ("load", "from_scenario"):
            game, result = getattr(LocalGame, method)(*arguments), None
        else:
            result = getattr(game, method)(*arguments)
    except Refusal as refusal:
        return json.dumps({"error": {"code": refusal.code, "detail": refusal.detail}})
    return json.dumps({"result": result})

call
`;

/**
 * Gives a function that calls a method of the current game. `new`, `from_scenario` and `load`
 * replace that game.
 */
export function startEngine(pyodide, archive) {
  pyodide.unpackArchive(archive, "zip");
  const call = pyodide.runPython(BRIDGE);
  return (method, ...args) => JSON.parse(call(JSON.stringify([method, args])));
}
