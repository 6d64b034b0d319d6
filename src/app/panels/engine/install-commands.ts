// From llama.cpp's README and its page on installing.

/** The model of the first lessons' recordings. */
const MODEL = "-hf ibm-granite/granite-4.0-350m-GGUF:Q8_0 --jinja";

export const COMMANDS = {
  macOS: { install: "brew install llama.cpp", start: `llama-server ${MODEL}` },
  Windows: { install: "winget install llama.cpp", start: `llama-server ${MODEL}` },
  // No package manager is on every Linux. This installer gives one program, of which the server is a command.
  Linux: { install: "curl -LsSf https://llama.app/install.sh | sh", start: `llama serve ${MODEL}` },
};

export type System = keyof typeof COMMANDS;

export const systemOf = (userAgent: string): System =>
  userAgent.includes("Windows") ? "Windows" : userAgent.includes("Mac OS") ? "macOS" : "Linux";
