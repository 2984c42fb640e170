import { expect, test } from "vitest";
import { loopbackEndpoint } from "../support/model-servers.js";
import { scratchVault } from "../support/open.js";

test("an endpoint gets neither a query's nor a hand-typed line's private numbers", async () => {
  const endpoint = await loopbackEndpoint((text) =>
    Array.from({ length: 8 }, (_, at) => (text.codePointAt(at) ?? 0) % 7),
  );
  const { vault } = await scratchVault({
    files: { "global/People.md": "- 编辑的手机是 13812345678\n" },
    settings: { embedding: { model: "remote", endpoint: endpoint.url } },
  });
  expect((await vault.recall("13987654321 是谁的手机")).semantic).toBe(true);
  const sent = JSON.stringify(endpoint.requests);
  expect(sent).toMatch(/…5678/);
  expect(sent).not.toMatch(/1381234|1398765/);
});
