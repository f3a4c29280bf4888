// ../bundle.js puts the compressed module into the script.
declare module "operations.wasm.gz" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}
