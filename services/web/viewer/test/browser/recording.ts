import type { TestContext } from "node:test";

import { type Service, start, stop } from "../../../testing/service.js";

/** Records at the pace of a real match, and resolves once there is something to see. */
export async function goLive(t: TestContext, service: Service, trace: string, match: string) {
  const destination = ["--server", service.grpc, "--match", match];
  const recorder = start("reel", "import", trace, ...destination, "--speed", "1");
  t.after(() => stop(recorder));
  await (await firstAnswer(`${service.url}v1/matches/${match}/stream`)).body?.cancel();
  return recorder;
}

async function firstAnswer(url: string): Promise<Response> {
  for (const signal = AbortSignal.timeout(20_000); ;) {
    const response = await fetch(url, { signal });
    if (response.ok) return response;
    await response.text();
  }
}
