import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

const COMMIT = "c".repeat(40);

/**
 * A model hub on the loopback address that serves `files` under any name. Like the real one, it redirects
 * weights to storage whose own tag is not their hash. `hub.intercept` may answer in its place, and returns true.
 */
export async function loopbackHub(files) {
  const hub = { requests: [], intercept: undefined };
  hub.url = await listen((request, response) => {
    const [, stored, revision, name] = request.url.match(/^(?:\/(storage)|.*?\/resolve\/(\w+))\/(.*)$/);
    const seen = { method: request.method, name, revision, stored: !!stored, range: request.headers.range };
    hub.requests.push(seen);
    const content = files[name] && Buffer.from(files[name]);
    if (hub.intercept?.(seen, response, content)) return;
    if (!content) return response.writeHead(404).end();
    if (name.endsWith(".safetensors") && !stored) {
      const linked = { "x-linked-etag": `"${hash("sha256", content)}"`, "x-linked-size": content.length };
      return response
        .writeHead(302, { location: `/storage/${name}`, "x-repo-commit": COMMIT, ...linked })
        .end();
    }
    const start = Number(seen.range?.match(/\d+/)[0] ?? 0);
    response.writeHead(seen.range ? 206 : 200, {
      "content-length": content.length - start,
      etag: `"${stored ? "0".repeat(64) : hash("sha1", `blob ${content.length}\0`, content)}"`,
      ...(!stored && { "x-repo-commit": COMMIT }),
    });
    response.end(content.subarray(start));
  });
  return hub;
}

/** An OpenAI-compatible server whose vectors come from `embed`. It answers in reverse order, as the format allows. */
export async function loopbackEndpoint(embed) {
  const endpoint = { requests: [], intercept: undefined };
  const root = await listen(async (request, response) => {
    const seen = {
      path: request.url,
      authorization: request.headers.authorization,
      ...(await json(request)),
    };
    endpoint.requests.push(seen);
    if (endpoint.intercept?.(seen, response)) return;
    const data = await Promise.all(
      seen.input.map(async (text, index) => ({ index, embedding: await embed(text) })),
    );
    response.end(JSON.stringify({ data: data.reverse() }));
  });
  endpoint.url = `${root}/v1`;
  return endpoint;
}

function hash(algorithm, ...parts) {
  return parts.reduce((state, part) => state.update(part), createHash(algorithm)).digest("hex");
}

async function listen(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, "listening");
  return `http://127.0.0.1:${server.address().port}`;
}
