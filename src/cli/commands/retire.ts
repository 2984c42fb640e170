import { byId } from "../by-id.js";

export default byId("retire", "Retired. `mem restore` undoes this.");
