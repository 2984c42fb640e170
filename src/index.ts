export { MemError } from "./domain/errors.js";
