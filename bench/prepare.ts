// Fetches the servers that the benchmark needs, while there is still a network.
import { findPostgres } from "../test/support/postgres.js";
import { findRedis } from "../test/support/redis.js";

if (!findPostgres() || !findRedis())
  throw new Error("The benchmark needs Postgres and Redis, and could not install them.");
