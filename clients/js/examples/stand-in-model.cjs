// A mock LLM, so that the examples need no key. It replies with the recalled context.

module.exports = {
  specificationVersion: "v3",
  provider: "example",
  modelId: "stand-in",
  supportedUrls: {},
  async doGenerate({ prompt }) {
    const recalled = /<memory>.*<\/memory>/s.exec(prompt[0].content);
    return {
      content: [{ type: "text", text: recalled ? `I remember:\n${recalled[0]}` : "Noted." }],
      finishReason: { unified: "stop" },
      usage: { inputTokens: {}, outputTokens: {} },
      warnings: [],
    };
  },
};
