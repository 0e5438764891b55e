// One tokenizer, in a thread of its own, so that loading and encoding never hold up the typing.
import { fetchData } from "./fetch-data.js";
import { Refusal } from "./refusal.js";
import { Tokenizer } from "./tokenizer.js";

let tokenizer, template;

const requests = {
  async load(name) {
    const vocabulary = await fetchData(name);
    tokenizer = vocabulary.document ? new Tokenizer(vocabulary.document) : Tokenizer.fromRanks(vocabulary);
    if (vocabulary.template) {
      const { Template } = await import("../runtime/huggingface/jinja.js");
      template = new Template(vocabulary.template);
    }
    return tokenizer.size;
  },

  async open(file) {
    try {
      tokenizer = new Tokenizer(JSON.parse(await file.text()));
      tokenizer.encode(""); // a broken post-processor fails only when it is used
      return tokenizer.size;
    } catch (error) {
      if (error instanceof Refusal) throw error;
      throw new Error(`It could not be read as a whole tokenizer.json in UTF-8 (${error.message.slice(0, 200)}). Write the file again.`);
    }
  },

  // For a chat model, the text is the user's last message.
  encode({ text, earlier, prompted }) {
    const messages = [...earlier, { role: "user", content: text }];
    return tokenizer.encode(template ? template.render({ messages, add_generation_prompt: prompted }) : text);
  },

  count: (texts) =>
    texts.map((text) => {
      const { ids, unknown, dropped } = tokenizer.encode(text, { framed: false });
      return { tokens: ids.length, isLossy: unknown + dropped > 0 };
    }),

  steps: (text) => tokenizer.steps(text),
};

onmessage = async ({ data: [request, argument], ports: [reply] }) => {
  try {
    reply.postMessage({ result: await requests[request](argument) });
  } catch (error) {
    reply.postMessage({ error: error.message });
  }
};
