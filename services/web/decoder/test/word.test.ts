import assert from "node:assert/strict";
import { test } from "node:test";

import { seededRandom } from "../../testing/random.js";
import { add, negate, scaled, shiftLeft, toWord } from "../src/word.js";

const EDGES = [0n, 1n, 2n ** 31n, 2n ** 53n - 1n, 2n ** 53n, 2n ** 63n - 1n, 2n ** 63n];
const WORDS = EDGES.flatMap((edge) => [toWord(edge), toWord(-edge)]);

test("words wrap at 64 bits, and are numbers whenever they can be", () => {
  for (const a of WORDS) {
    assert.equal(negate(a), toWord(-BigInt(a)));
    for (const b of WORDS) assert.equal(add(a, b), toWord(BigInt(a) + BigInt(b)));
    for (const bits of [0, 1, 22, 63])
      assert.equal(shiftLeft(a, bits), toWord(BigInt(a) << BigInt(bits)));
  }
});

test("scaling is exact where the product does not fit a double", () => {
  const random = seededRandom(5);
  const int32 = () => (random(2 ** 32) << random(24)) >> random(12);
  for (let i = 0; i < 20_000; i++) {
    const [value, gain, shift] = [int32(), int32(), random(64)];
    const exact = (2n * BigInt(value) * BigInt(gain) + (1n << BigInt(shift))) >> BigInt(shift + 1);
    assert.equal(scaled(value, gain, shift), toWord(exact));
  }
});
