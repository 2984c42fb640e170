import { byId } from "../by-id.js";

export default byId("restore", "Restored.");
