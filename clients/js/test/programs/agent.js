// A real agent and a real workflow, with a scripted model. Each phase is a process of its own. It
// prints the prompts that the model saw.

import * as core from "@voltagent/core";
import { MockLanguageModelV3, simulateReadableStream } from "ai/test";
import * as remanent from "remanent/voltagent";
import { z } from "zod";

const { options, phase, executionId } = JSON.parse(process.argv[2]);

globalThis.AI_SDK_LOG_WARNINGS = false;
const usage = { inputTokens: { total: 3 }, outputTokens: { total: 2 } };
const call = (toolName, input) => {
  return { type: "tool-call", toolCallId: toolName, toolName, input: JSON.stringify(input) };
};
const [script, prompts] = [[], []];

function next({ prompt }) {
  prompts.push(prompt);
  const part = script.shift() ?? { type: "text", text: "Noted." };
  return { part, finishReason: { unified: part.type === "text" ? "stop" : "tool-calls" } };
}

const model = new MockLanguageModelV3({
  async doGenerate(request) {
    const { part, finishReason } = next(request);
    return { content: [part], finishReason, usage, warnings: [] };
  },
  async doStream(request) {
    const { part, finishReason } = next(request);
    const text = ["start", "delta", "end"].map((it) => ({
      type: `text-${it}`,
      id: "t",
      delta: part.text,
    }));
    const chunks = [
      ...(part.type === "text" ? text : [part]),
      { type: "finish", finishReason, usage },
    ];
    return { stream: simulateReadableStream({ chunks }) };
  },
});

const storage = new remanent.RemanentStorage(options);
const memory = new core.Memory({
  storage,
  vector: new remanent.RemanentVectors(options),
  embedding: new remanent.RemanentEmbedding(options),
  workingMemory: { enabled: true, scope: "conversation" },
});
const tides = core.createTool({
  name: "tides",
  description: "Gives the time of high tide.",
  parameters: z.object({ port: z.string() }),
  execute: async ({ port }) => ({ port, high: "18:04" }),
});
const settings = { instructions: "You plan trips.", model, memory, tools: [tides] };
const agent = new core.Agent({ name: "guide", ...settings });
const retriever = new remanent.RemanentRetriever(options);
const recaller = new core.Agent({ name: "recaller", ...settings, retriever });

const workflow = core
  .createWorkflowChain({ id: "booking", name: "Booking", input: z.any(), result: z.any(), memory })
  .andThen({ id: "price", execute: async ({ data }) => ({ ...data, price: 40 }) })
  .andThen({
    id: "approve",
    execute: async ({ data, suspend, resumeData }) =>
      resumeData
        ? { ...data, ...resumeData, year: data.day.getUTCFullYear() }
        : suspend("approval"),
  })
  .toWorkflow();
const registry = core.WorkflowRegistry.getInstance();
registry.registerWorkflow(workflow);

const ana = { userId: "ana", conversationId: "trip" };
let run;
if (phase === "before") {
  await agent.generateText("I get terribly seasick on boats.", ana);
  script.push(call("tides", { port: "Leith" }), { type: "text", text: "At 18:04." });
  await (
    await agent.streamText("When is high tide in Leith?", ana)
  ).text;
  script.push(call("update_working_memory", { content: "- Travels with a bicycle" }));
  await agent.generateText("I am bringing my bicycle.", ana);
  for (const text of ["Book a hotel.", "Make it two nights.", "Add breakfast."]) {
    await agent.generateText(text, ana);
  }
  run = await workflow.run({ day: new Date("2031-05-04") }, { userId: "ana" });
} else {
  await agent.generateText("Would a ferry make me feel sick?", ana);
  await recaller.generateText("Do I get seasick?", { userId: "ana", conversationId: "new" });
  await recaller.generateText("Do I get seasick?", { userId: "ben", conversationId: "his" });
  run = await registry.resumeSuspendedWorkflow("booking", executionId, { by: "Femke" });
}
await storage.close();
const report = JSON.stringify({ prompts, executionId: run.executionId, status: run.status });
// VoltAgent's own timers would keep Node running.
process.stdout.write(`${report}\n`, () => process.exit());
