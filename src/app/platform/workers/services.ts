import { LIMITS } from "../../../core/base/limits";
import { fail } from "../../../core/base/problem";
import { TIMED_OUT, timedWorker, type Spawn } from "../../../core/base/timed-worker";
import type { Services } from "../../../core/run/loop";
import { workerSandbox } from "../../../core/tools/sandbox";
import SandboxWorker from "./sandbox.worker?worker";
import type { ValidatorAnswer, ValidatorJob } from "./validator.worker";
import ValidatorWorker from "./validator.worker?worker";

export function spawner<Request, Answer>(Kind: new () => Worker): Spawn<Request, Answer> {
  return ({ onMessage, onError }) => {
    const worker = new Kind();
    worker.addEventListener("message", ({ data }: MessageEvent<Answer>) => onMessage(data));
    worker.addEventListener("error", (event) => onError(event.message || event.type));
    return { post: (request) => worker.postMessage(request, []), terminate: () => worker.terminate() };
  };
}

const validatorWorker = timedWorker(spawner<ValidatorJob, ValidatorAnswer>(ValidatorWorker), LIMITS.validationMs);

async function ask(job: ValidatorJob): Promise<ValidatorAnswer> {
  const answer = await validatorWorker(job);
  return answer === TIMED_OUT ? fail({ code: "validation-timeout", seconds: LIMITS.validationMs / 1000 }) : answer;
}

export const services: Services = {
  sandbox: workerSandbox(spawner(SandboxWorker)),
  validator: {
    async check(schema) {
      const answer = await ask({ schema });
      return Array.isArray(answer) ? null : answer;
    },
    async validate(schema, value) {
      const answer = await ask({ schema, value });
      return Array.isArray(answer) ? answer : fail(answer.problem);
    },
  },
};
