import { expect, test, vi } from "vitest";
import { loadChecked } from "./gpu-check";

const chances = (...values) => new Map(values.entries());
const RIGHT = chances(0.71, 0.17, 0.03);
const ADAPTER = { info: {}, features: new Set(["shader-f16"]) };
const broken = () => Promise.reject(new Error("Device error"));

/** Gives where each copy was loaded, where the model is left running, and why. */
async function start(adapter, gpu = {}) {
  vi.stubGlobal("navigator", { gpu: { requestAdapter: async () => adapter } });
  const loads = [];
  let inMemory = 0;
  let most = 0;
  const { model, gpuFault } = await loadChecked(async (wantsGpu) => {
    loads.push(wantsGpu ? "gpu" : "cpu");
    if (wantsGpu) await gpu.load?.();
    most = Math.max(most, ++inMemory);
    return {
      usesGpu: wantsGpu,
      nextToken: async () => RIGHT,
      close: async () => inMemory--,
      ...(wantsGpu && gpu),
    };
  });
  expect([most, inMemory]).toEqual([1, 1]);
  return [loads.join(" "), model.usesGpu, gpuFault];
}

test.each([
  ["no adapter", null, null],
  ["an emulated one", { ...ADAPTER, info: { isFallbackAdapter: true } }, null],
  ["one without shader-f16", { ...ADAPTER, features: new Set() }, "no-f16"],
])("with %s, the model is loaded once, on the CPU", async (_, adapter, fault) => {
  expect(await start(adapter)).toEqual(["cpu", false, fault]);
});

test("a GPU that only rounds differently is used", async () => {
  const nextToken = async () => chances(0.64, 0.22, 0.04, 0.01);
  expect(await start(ADAPTER, { nextToken })).toEqual(["cpu gpu", true, null]);
});

test.each([
  ["picks the same token with other odds", { nextToken: async () => chances(0.5, 0.36, 0.05) }, "disagrees"],
  ["gives no numbers", { nextToken: async () => chances(NaN, NaN, NaN) }, "disagrees"],
  [
    "is wrong only after the prompt",
    { nextToken: vi.fn(async () => chances(0, 1)).mockResolvedValueOnce(RIGHT) },
    "disagrees",
  ],
  ["cannot load the model", { load: broken }, "failed"],
  ["fails on the prompt", { nextToken: broken }, "failed"],
  ["is not taken up by llama.cpp", { usesGpu: false }, "failed"],
])("a GPU that %s gives way to the CPU", async (_, gpu, fault) => {
  expect(await start(ADAPTER, gpu)).toEqual(["cpu gpu cpu", false, fault]);
});
