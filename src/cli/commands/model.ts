import type { Command } from "../command.js";

export default {
  details: "This happens by itself when the model is first needed; run it to retry, or before going offline.",
  examples: ["mem model", "HF_ENDPOINT=https://mirror.example mem model"],
  async run({ open }) {
    const result = await (await open()).prepareModel();
    return { json: result, text: `${result.model} is ready at ${result.location}` };
  },
} satisfies Command;
