import { lazy, Suspense, useState, type ComponentType } from "react";

const loaders: (() => Promise<unknown>)[] = [];

/** A named export that is fetched when it is first shown. What is around it does not wait for it. */
export function lazyPart<Name extends string, Module extends Record<Name, unknown>>(
  name: Name,
  load: () => Promise<Module>,
): Module[Name] {
  let loaded: ComponentType | undefined;
  const fetchPart = async () => (loaded = (await load())[name] as ComponentType);
  const Awaited = lazy(async () => ({ default: await fetchPart() }));
  loaders.push(fetchPart);
  function Part(props: object) {
    // `lazy` leaves a gap on screen even for a part that is there. The choice is kept, or the part would lose its state.
    const [Shown] = useState<ComponentType>(() => loaded ?? Awaited);
    return (
      <Suspense>
        <Shown {...props} />
      </Suspense>
    );
  }
  return Part as Module[Name];
}

/** Once the page works, so that it goes on working if its server is stopped. */
export const fetchLazyParts = (): Promise<unknown> => Promise.allSettled(loaders.map((load) => load()));
