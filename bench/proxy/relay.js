// The same job as `garzone serve`, less the token, the meter and the database.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
import { jsonSchema, streamText, tool } from "ai";

const [baseURL, toolsFile] = process.argv.slice(2);
const provider = createOpenAICompatible({ name: "compatible", baseURL, apiKey: "unused", includeUsage: true });
const tools = Object.fromEntries(
  JSON.parse(readFileSync(toolsFile)).map(({ function: { name, description, parameters } }) => [
    name,
    tool({ description, inputSchema: jsonSchema(parameters) }),
  ]),
);

function frame(part) {
  switch (part.type) {
    case "text-delta":
      return { type: "text-delta", text: part.text };
    case "tool-call":
      return { type: "tool-call", id: part.toolCallId, name: part.toolName, arguments: part.input };
    case "finish-step":
      return { type: "turn-end", finish: part.finishReason, usage: part.usage };
    case "error":
      return { type: "error", message: String(part.error) };
  }
}

const server = createServer(async (request, response) => {
  const { model, messages } = await json(request);
  const left = new AbortController();
  response.on("close", () => response.writableFinished || left.abort());
  const result = streamText({
    model: provider(model.split("/")[1]),
    instructions: messages[0].content,
    messages: messages.slice(1),
    tools,
    maxOutputTokens: 8192,
    abortSignal: left.signal,
    telemetry: { isEnabled: false },
  });
  response.writeHead(200, { "content-type": "text/event-stream" });
  for await (const part of result.stream) {
    const data = frame(part);
    if (data) response.write(`data: ${JSON.stringify(data)}\n\n`);
  }
  response.end();
});
server.keepAliveTimeout = 600_000;
server.listen({ host: "127.0.0.1", port: 0, backlog: 4096 }, () =>
  console.log(`Listening on http://127.0.0.1:${server.address().port}`),
);
