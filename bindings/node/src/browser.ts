// The package in a browser: everything but masking.

export { IdError } from "./error";
export * from "./make";
export * from "./operations";
export type * from "./replies";
export * from "./text";
