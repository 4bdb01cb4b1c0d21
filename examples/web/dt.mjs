// Loads a model into the WebAssembly of src/lib.rs, in a browser or in node.

export async function open(wasm, file) {
  const { exports } = (await WebAssembly.instantiate(wasm)).instance;
  const view = (length) => {
    const start = exports.buffer(length) >>> 0; // This may move the memory.
    return new Uint8Array(exports.memory.buffer, start, length);
  };
  const call = (name, bytes) => {
    view(bytes.length).set(bytes);
    const answer = JSON.parse(new TextDecoder().decode(view(exports[name]())));
    if (answer.error) throw new Error(answer.error);
    return answer;
  };
  const predict = (row) => call("predict", new TextEncoder().encode(JSON.stringify(row)));
  return { ...call("load", new Uint8Array(file)), predict };
}
