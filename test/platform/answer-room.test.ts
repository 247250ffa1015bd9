import assert from "node:assert/strict";
import { setImmediate as turn } from "node:timers/promises";
import { AnswerRoom } from "../../platform/answer-room.js";
import { answerStream } from "../../wire/rpc/serve-stream.js";
import { SlowStart } from "../../wire/rpc/slow-start.js";
import { until } from "../support/wait.js";

const MiB = 1024 * 1024;

describe("the room for long answers", () => {
  it("lets a caller's answers in by turns, as earlier ones leave", async () => {
    const room = new AnswerRoom();
    const admitted: number[] = [];
    const takes = [3, 2, 1, 2].map((size, at) => room.take("a", size * MiB, 5000).then(() => admitted.push(at)));
    await turn();
    assert.deepEqual(admitted, [0]);
    room.count("a", -3 * MiB);
    await turn();
    assert.deepEqual(admitted, [0, 1, 2]);
    room.count("a", -2 * MiB);
    await Promise.all(takes);
  });

  it("has room for one answer of any size for a caller who holds none, however much others hold", async () => {
    const room = new AnswerRoom();
    room.count("a", 100 * MiB);
    assert.equal(await room.take("b", 6 * MiB, 0), true);
    assert.equal(await room.take("c", 1, 0), true);
    assert.deepEqual([room.isFlooded("a"), room.isFlooded("b")], [true, false]);
    room.count("a", -100 * MiB);
    assert.equal(room.isFlooded("a"), false);
  });

  /** A caller's stream of 20 batches of 50 calls, of which the host starts each with `work`. */
  function streamOf(room: AnswerRoom, work: () => Promise<unknown>) {
    const seen = { started: 0, answered: 0 };
    async function* requests() {
      for (let batch = 0; batch < 20; batch++) yield Array.from({ length: 50 });
    }
    const answers = answerStream({
      requests: requests(),
      *start(batch) {
        for (const _ of batch) yield (seen.started++, work().then(() => ({})));
      },
      sizeOf: () => 0,
      reader: room.readerOf("a"),
      draining: new AbortController().signal,
    });
    const read = async () => {
      for await (const batch of answers) seen.answered += batch.answers.length;
    };
    return { seen, ended: read() };
  }

  it("reads a stream a batch at a time while its caller's repeats queue for room, and all of it afterwards", async () => {
    const room = new AnswerRoom();
    room.count("a", 4 * MiB);
    const queued = Array.from({ length: 64 }, () => room.take("a", 1, 60_000));
    const { seen, ended } = streamOf(room, () => Promise.resolve());
    for (const answered of [50, 100]) {
      await until("another batch is answered", () => seen.answered >= answered);
      assert.ok(seen.started < 1000, "the whole stream was read");
    }
    room.count("a", -4 * MiB);
    await Promise.all([ended, ...queued]);
    assert.deepEqual(seen, { started: 1000, answered: 1000 });
  });

  it("begins a caller's streams slowly together, and starts all their calls even if none of them ends", async () => {
    const finishes: (() => void)[] = [];
    const room = new AnswerRoom();
    const work = () => new Promise<void>((resolve) => finishes.push(resolve));
    const streams = Array.from({ length: 6 }, () => streamOf(room, work));
    await turn();
    assert.ok(finishes.length <= 100, `${finishes.length} started at once`);
    await until("all have started", () => finishes.length === 6000);
    for (const finish of finishes) finish();
    for (const { seen, ended } of streams) await ended.then(() => assert.equal(seen.answered, 1000));
  });

  it("widens by steps, and does not double, while the caller's repeats queue for room", async () => {
    const window = new SlowStart(() => true);
    const sizes: number[] = [];
    for (let started = 0; sizes.length < 4; await window.whenOpen()) {
      for (; !window.isFull; started++) window.started();
      sizes.push(started);
    }
    assert.deepEqual(sizes, [32, 40, 48, 56]);
  });

  it("widens a stream on time while its answers trickle in", async () => {
    const finishes: (() => void)[] = [];
    const { seen, ended } = streamOf(new AnswerRoom(), () => new Promise<void>((resolve) => finishes.push(resolve)));
    const trickle = setInterval(() => finishes.shift()?.(), 20);
    await until("all have started", () => seen.started === 1000).finally(() => clearInterval(trickle));
    // By answers alone, the window would have needed 459 of them.
    assert.ok(seen.answered < 200, `it took ${seen.answered} answers`);
    for (const finish of finishes) finish();
    await ended;
  });

  it("counts nothing for an answer whose turn never came", async () => {
    const room = new AnswerRoom();
    room.count("a", 4 * MiB);
    const alive = setTimeout(() => undefined, 5000);
    assert.equal(await room.take("a", MiB, 1), false);
    clearTimeout(alive);
    room.count("a", -4 * MiB);
    assert.deepEqual(await Promise.all([room.take("a", 2 * MiB, 0), room.take("a", 2 * MiB, 0)]), [true, true]);
  });
});
