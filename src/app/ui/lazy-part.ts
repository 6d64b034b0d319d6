import { lazy, type ComponentType } from "react";

const loaders: (() => Promise<unknown>)[] = [];

/** `React.lazy` for a named export. */
export function lazyPart<Name extends string, Module extends Record<Name, unknown>>(
  name: Name,
  load: () => Promise<Module>,
): Module[Name] {
  loaders.push(load);
  return lazy(async () => ({ default: (await load())[name] as ComponentType })) as Module[Name];
}

/** Once the page works, so that it goes on working if its server is stopped. */
export const fetchLazyParts = (): Promise<unknown> => Promise.allSettled(loaders.map((load) => load()));
