/**
 * Sends a request and waits for the response, which is an error if it has a `failure`. A worker must
 * be asked one thing at a time.
 */
export function askWorker<Response extends object>(
  worker: Worker,
  request: unknown,
  transfer: Transferable[] = [],
): Promise<Response> {
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }: MessageEvent<Response | { failure: string }>) => {
      if ("failure" in data) reject(new Error(data.failure));
      else resolve(data);
    };
    worker.onerror = (event) => {
      event.preventDefault();
      reject(new Error(event.message || "a part of the viewer did not load"));
    };
    worker.postMessage(request, transfer);
  });
}
