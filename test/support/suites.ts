import { findPostgres } from "./postgres.js";
import { findRedis } from "./redis.js";

type Body = (this: Mocha.Suite) => void;

/** A suite whose tests count as skipped unless `available` is truthy. In CI a skipped test fails the run. */
export function describeIf(available: unknown, title: string, body: Body): void {
  (available ? describe : describe.skip)(title, body);
}

export const describeWithPostgres = (title: string, body: Body) => describeIf(findPostgres(), title, body);
export const describeWithRedis = (title: string, body: Body) => describeIf(findRedis(), title, body);
export const describeWithPostgresAndRedis = (title: string, body: Body) =>
  describeIf(findPostgres() && findRedis(), title, body);
