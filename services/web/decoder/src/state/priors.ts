import { chance, type Chances, type Coder, evenChances } from "./range_decoder.js";
import { layOut } from "./layout.js";
import { modelSizes, type Priors } from "./models.js";
import type { Schema } from "./schema.js";

const ONES = [
  24, 96, 256, 560, 1050, 1800, 2900, 4400, 6400, 8900, 11900, 15300, 19000, 22900, 26800, 30800,
  34736, 38736, 42636, 46536, 50236, 53636, 56636, 59136, 61136, 62636, 63736, 64486, 64976, 65280,
  65440, 65512,
];
const SEEN = [4, 14, 44, 126];
const GROUP = 16;

const PRIORS = layOut((m) => ({
  any: m.chances(2),
  anyInGroup: m.chances(18),
  given: m.chances(64),
  odds: m.many(9, () => m.chances(32)),
  trust: m.many(16, () => m.chances(4)),
}));

const BITS_SET = new Uint8Array(256);
for (let byte = 1; byte < 256; byte++) BITS_SET[byte] = BITS_SET[byte >> 1] + (byte & 1);

/** What the models before this one, of the same size, had at each place. */
class Precedent {
  readonly groupSeen: Uint8Array;
  readonly seen: Uint8Array;
  readonly odds: Uint8Array;

  constructor(readonly size: number) {
    this.groupSeen = new Uint8Array(Math.ceil(size / GROUP));
    this.seen = new Uint8Array(size);
    this.odds = new Uint8Array(size);
  }
}

export function readPriors(coder: Coder, schema: Schema): Priors {
  const own = evenChances(PRIORS.size);
  const priors = new Map<number, Chances>();
  let precedent = new Precedent(0);
  let any = 0;
  for (const [model, size] of modelSizes(schema).entries()) {
    any = coder.flag(own, PRIORS.any + any);
    if (!any) continue;
    if (precedent.size !== size) precedent = new Precedent(size);
    priors.set(model, readModel(coder, own, precedent));
  }
  return priors;
}

function readModel(coder: Coder, own: Chances, precedent: Precedent): Chances {
  const { size, groupSeen, seen, odds } = precedent;
  const chances = evenChances(size);
  let run = 0;
  let trust = 0;
  for (let group = 0; group < groupSeen.length; group++) {
    const context = 2 * BITS_SET[groupSeen[group]] + Number(run !== 0);
    const some = coder.flag(own, PRIORS.anyInGroup + context);
    groupSeen[group] = 2 * groupSeen[group] + some;
    if (!some) {
      run = 0;
      continue;
    }
    for (let place = group * GROUP; place < Math.min(size, (group + 1) * GROUP); place++) {
      const has = coder.flag(
        own,
        PRIORS.given + (run & 7) + 8 * Math.min(BITS_SET[seen[place]], 7),
      );
      run = (2 * run + has) & 0xff;
      seen[place] = 2 * seen[place] + has;
      if (!has) continue;
      const o = coder.tree(own, PRIORS.odds[odds[place]], 5);
      odds[place] = 1 + (o >> 2);
      trust = coder.tree(own, PRIORS.trust[4 * (Math.min(o, 31 - o) >> 2) + trust], 2);
      chances[place] = chance(ONES[o], SEEN[trust]);
    }
  }
  return chances;
}
