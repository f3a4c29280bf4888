// The package in Node.

export * from "./browser";
export { Masker } from "./masker";
