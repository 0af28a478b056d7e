// Tests a real reeld's webhooks against the reference library of Standard Webhooks.

import assert from "node:assert/strict";
import { on, once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { test, type TestContext } from "node:test";

import { Webhook, WebhookVerificationError } from "standardwebhooks";

import { input, run, scratchDirectory } from "../../testing/programs.js";
import { Service } from "../../testing/service.js";
import { assertContent, webhooks } from "./description.js";

const SECRET = secretOf("the secret that the service has now");
const OTHER_SECRET = secretOf("a secret of just the same length...");
/** It is not ASCII, so a signature of anything but the body's UTF-8 would be refused. */
const MATCH = "finale-é-决赛";

interface Delivery {
  readonly headers: Record<string, string>;
  readonly body: string;
}

interface Studio {
  readonly service: Service;
  /** Waits for the next delivery, and answers it with this status. */
  readonly receive: (status: number) => Promise<Delivery>;
}

function secretOf(words: string): string {
  return `whsec_${Buffer.from(words).toString("base64")}`;
}

/** Starts a receiver and a service that posts to it, and records one match. */
async function startStudio(t: TestContext, secrets: readonly string[]): Promise<Studio> {
  const receiver = createServer();
  const requests = on(receiver, "request", { signal: AbortSignal.timeout(60_000) });
  receiver.listen(0, "127.0.0.1");
  await once(receiver, "listening");
  t.after(() => {
    receiver.close();
    receiver.closeAllConnections();
  });

  const { port } = receiver.address() as AddressInfo;
  const secretFile = join(scratchDirectory(), "secret");
  writeFileSync(secretFile, secrets.join("\n"));
  const settings = [
    "[webhooks.backend]",
    `url = "http://127.0.0.1:${port}/reel"`,
    `secret_file = ${JSON.stringify(secretFile)}`,
  ];
  const service = await Service.start({ settings });
  t.after(() => service.stop());
  await service.import(input("quiet"), MATCH);

  const receive = async (status: number) => {
    const next = await requests.next();
    const [request, response] = next.value as [IncomingMessage, ServerResponse];
    const body = await text(request);
    response.statusCode = status;
    response.end();
    return { headers: request.headers as Record<string, string>, body };
  };
  return { service, receive };
}

/** Returns the payload, or throws if the library refuses the delivery. */
function verify(secret: string, { body, headers }: Delivery): { type: string; data: object } {
  return new Webhook(secret).verify(body, headers) as { type: string; data: object };
}

function assertDescribed({ headers, body }: Delivery): void {
  const [{ parameters, requestBody }] = webhooks;
  for (const { name } of parameters) assert.ok(headers[name], `the header ${name} is missing`);
  assertContent(headers["content-type"], body, requestBody?.content ?? {}, "the webhook");
}

test("each change is posted as described, and the library accepts its signature", async (t) => {
  const { service, receive } = await startStudio(t, [SECRET]);
  await run("reel", "delete", MATCH, "--server", service.grpc);
  const ids = new Set<string>();
  for (const change of ["started", "completed", "deleted"]) {
    const delivery = await receive(204);
    assertDescribed(delivery);
    const payload = verify(SECRET, delivery);
    assert.equal(payload.type, `match.${change}`);
    assert.deepEqual(payload.data, { match: MATCH, change });
    ids.add(delivery.headers["webhook-id"]);
  }
  assert.equal(ids.size, 3);
});

test("the library refuses a delivery under another secret, or with another body", async (t) => {
  const { receive } = await startStudio(t, [SECRET]);
  const delivery = await receive(204);
  const altered = { ...delivery, body: delivery.body.replace("started", "deleted") };
  assert.equal(verify(SECRET, delivery).type, "match.started");
  assert.throws(() => verify(OTHER_SECRET, delivery), WebhookVerificationError);
  assert.throws(() => verify(SECRET, altered), WebhookVerificationError);
});

test("a delivery that the receiver refuses comes again with the same id", async (t) => {
  const { receive } = await startStudio(t, [SECRET]);
  const refused = await receive(401);
  const repeated = await receive(204);
  assert.equal(repeated.headers["webhook-id"], refused.headers["webhook-id"]);
  assert.deepEqual(verify(SECRET, repeated), verify(SECRET, refused));
});

test("while the service has two secrets, the library accepts either", async (t) => {
  const { receive } = await startStudio(t, [SECRET, OTHER_SECRET]);
  const delivery = await receive(204);
  assert.equal(verify(SECRET, delivery).type, "match.started");
  assert.equal(verify(OTHER_SECRET, delivery).type, "match.started");
});
