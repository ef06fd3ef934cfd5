export { Network as default } from "./network";
export * from "./storage";
export * as naming from "./naming";
export type { NetworkProps } from "./network";
