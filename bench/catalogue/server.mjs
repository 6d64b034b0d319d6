// A whole MCP server over stdio, with no dependency: one JSON-RPC message a line, in and out.
// Standard output is for those messages alone. To debug, use console.error.

const PRODUCTS = [
  { reference: "CH-012", name: "Bench chisel, 12 mm", price: 18, stock: 14 },
  { reference: "CH-025", name: "Bench chisel, 25 mm", price: 24, stock: 0 },
  { reference: "MA-300", name: "Beech mallet", price: 21, stock: 7 },
  { reference: "PL-004", name: "Smoothing plane", price: 89, stock: 3 },
  { reference: "SA-240", name: "Pull saw", price: 37, stock: 11 },
  { reference: "CL-600", name: "Bar clamp", price: 16, stock: 42 },
];

const DELIVERY_DAYS = { FR: 2, BE: 3, NL: 4, DE: 5, IT: 6, ES: 7, PT: 8, PL: 9, SE: 11, FI: 12, CA: 16, JP: 19 };
const CLOSING = { mon: "17:30", tue: "18:15", wed: "12:30", thu: "18:45", fri: "19:30", sat: "16:45", sun: "11:30" };

function lookUp(table, key) {
  if (!Object.hasOwn(table, key)) throw new Error(`unknown value ${key}`);
  return table[key];
}

function product(reference) {
  const found = PRODUCTS.find((each) => each.reference === reference);
  if (!found) throw new Error(`unknown reference ${reference}; search_products gives the references`);
  return found;
}

const TOOLS = {
  search_products: {
    description: "Searches the catalogue.",
    parameters: { query: { type: "string", description: "What to look for" } },
    run: ({ query }) =>
      PRODUCTS.filter(({ name }) => name.toLowerCase().includes(query.toLowerCase()))
        .map(({ reference, name, price }) => `${reference}: ${name}, ${price} euros`)
        .join("\n") || "no match",
  },
  check_stock: {
    description: "Checks the stock.",
    parameters: { reference: { type: "string", description: "A product's reference" } },
    run: ({ reference }) => `${product(reference).stock} in stock`,
  },
  delivery_time: {
    description: "Gives the delivery time.",
    parameters: { country: { type: "string" } },
    run: ({ country }) => `Delivery takes ${lookUp(DELIVERY_DAYS, country.toUpperCase())} days.`,
  },
  closing_time: {
    description: "Gives the closing time.",
    parameters: { day: { type: "string" } },
    run: ({ day }) => `The shop closes at ${lookUp(CLOSING, day.toLowerCase())}.`,
  },
};

const METHODS = {
  initialize: () => ({
    protocolVersion: "2025-06-18",
    capabilities: { tools: {} },
    serverInfo: { name: "catalogue", version: "1.0.0" },
  }),
  ping: () => ({}),
  "tools/list": () => ({
    tools: Object.entries(TOOLS).map(([name, { description, parameters }]) => ({
      name,
      description,
      inputSchema: { type: "object", properties: parameters, required: Object.keys(parameters) },
      // Take this off a tool that changes anything, so that hosts ask before they call it.
      annotations: { readOnlyHint: true, openWorldHint: false },
    })),
  }),
  "tools/call": ({ name, arguments: args }) => {
    try {
      if (!Object.hasOwn(TOOLS, name)) throw new Error(`no tool named ${name}`);
      return { content: [{ type: "text", text: TOOLS[name].run(args) }] };
    } catch (error) {
      // A failed call is a result, so that the model can read why and try again.
      return { content: [{ type: "text", text: error.message }], isError: true };
    }
  },
};

function answer({ id, method, params }) {
  if (id === undefined) return;
  const outcome = Object.hasOwn(METHODS, method)
    ? { result: METHODS[method](params) }
    : { error: { code: -32601, message: `no method ${method}` } };
  console.log(JSON.stringify({ jsonrpc: "2.0", id, ...outcome }));
}

let unfinished = "";
for await (const chunk of process.stdin.setEncoding("utf8")) {
  const lines = (unfinished + chunk).split("\n");
  unfinished = lines.pop();
  for (const line of lines) if (line.trim()) answer(JSON.parse(line));
}
