import { once } from "node:events";
import { createServer, request as send } from "node:http";

/**
 * A fault-injecting proxy. Each request takes the next of `faults`: a function of the response and
 * of `forward`, which resolves with the server's reply. With none left, requests pass through.
 */
export async function startProxy(test, { url, apiKey }) {
  const [faults, requests] = [[], []];
  const proxy = createServer((request, response) => {
    requests.push(request);
    const { method, headers } = request;
    const forward = () =>
      new Promise((resolve) => {
        const onward = send(url + request.url, { method, headers, agent: false }, resolve);
        request.pipe(onward.on("error", () => response.destroy()));
      });
    (faults.shift() ?? pass)(response, forward);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  test.after(() => proxy.close().closeAllConnections());
  return { options: { url: `http://127.0.0.1:${proxy.address().port}`, apiKey }, faults, requests };
}

export async function pass(response, forward) {
  const reply = await forward();
  reply.pipe(response.writeHead(reply.statusCode, reply.headers));
}

export async function loseReply(response, forward) {
  await once((await forward()).resume(), "end");
  response.destroy();
}

export function refuse(status, code) {
  const body = JSON.stringify({ error: { code, message: `refused as ${code}` } });
  return (response) => response.writeHead(status).end(body);
}

export function delay(milliseconds) {
  return (...exchange) => setTimeout(pass, milliseconds, ...exchange);
}

export function hang() {}
