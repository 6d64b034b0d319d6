/** Gives each wanted thing a partner of its own, for as many as can have one. A loose fit gives way to a strict one. */
export function pairUp<Wanted, Given>(
  wanted: readonly Wanted[],
  given: readonly Given[],
  fits: (wanted: Wanted, given: Given) => boolean,
): Map<number, number> {
  const claims = new Map<number, number>();
  function claim(who: number, tried: Set<number>): boolean {
    const free = given.findIndex((each, at) => !claims.has(at) && fits(wanted[who]!, each));
    const taken = () =>
      given.findIndex(
        (each, at) => !tried.has(at) && fits(wanted[who]!, each) && claim(claims.get(at)!, tried.add(at)),
      );
    const place = free === -1 ? taken() : free;
    if (place !== -1) claims.set(place, who);
    return place !== -1;
  }
  wanted.forEach((_, who) => claim(who, new Set()));
  return new Map([...claims].map(([place, who]) => [who, place]));
}
