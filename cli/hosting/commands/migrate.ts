import { settings } from "../../../platform/config.js";
import type { Queryable } from "../../../platform/database/database.js";
import { openPostgres } from "../../../platform/database/postgres.js";
import { admitRole, type RoleLogin, type StoringService } from "../../../platform/database/roles.js";
import { createLogger } from "../../../platform/log.js";
import { migrateJournal } from "../../../services/journal/index.js";
import { migrateAuthority } from "../../../services/lifecycle/index.js";
import type { Definition } from "../../common/command.js";
import { Failure, must } from "../../common/failure.js";
import { option } from "../../common/options.js";

type MigrateFlags = { readonly databaseUrl: string } & { readonly [S in StoringService as `${S}DatabaseUrl`]?: string };

const services = ["journal", "lifecycle"] as const;

/** Parsed here and not by the option, whose error would repeat the password. */
function loginOf(text: string, flag: string): RoleLogin {
  const { username, password } = new URL(must(settings.databaseUrl.parse(text.trim()), flag));
  if (!username) throw new Failure("usage", `${flag}: the URL names no role`);
  return { role: decodeURIComponent(username), password: decodeURIComponent(password) };
}

/** A pooler may find its customer by a suffix of the user's name, as in `postgres.PROJECT`, which is no part of the role. */
async function poolerSuffix(database: Queryable, ownerUrl: string): Promise<string> {
  const [{ role }] = (await database.query("SELECT session_user AS role")) as [{ role: string }];
  const user = decodeURIComponent(new URL(ownerUrl).username);
  return user.startsWith(role) ? user.slice(role.length) : "";
}

/** Any other failure may be this machine's alone, since the URL is the service's. */
async function demandPassword({ url, role, password }: RoleLogin & { readonly url: string }): Promise<void> {
  if (!password) return;
  const isWrong = await openPostgres(url, { log: createLogger("silent") }).then(
    (database) => database.close().then(() => false),
    (error: unknown) => error instanceof Error && "code" in error && error.code === "28P01",
  );
  if (!isWrong) return;
  throw new Failure(
    "usage",
    `the role ${role} exists, and is locked or has another password. A new password needs a new role, which \`onceward rotate database\` chooses for the Secrets`,
  );
}

export const migrate: Definition<MigrateFlags> = {
  usage: "migrate",
  about:
    "Bring Postgres up to this version, as the owner of its schemas. Given the services' own URLs, it creates " +
    "the roles that they name and grants each only its own rights. It is safe to repeat.",
  example: "onceward migrate --database-url postgres://owner@db/onceward",
  options: [
    option("--database-url <url>", "The primary, as the owner").env("ONCEWARD_DATABASE_URL").makeOptionMandatory(),
    ...services.map((service) =>
      option(`--${service}-database-url <url>`, `The URL that ${service} connects with`).env(
        `ONCEWARD_${service.toUpperCase()}_DATABASE_URL`,
      ),
    ),
  ],
  async run(flags) {
    const logins = services.flatMap((service) => {
      const url = flags[`${service}DatabaseUrl`];
      return url ? [{ service, url: url.trim(), ...loginOf(url, `--${service}-database-url`) }] : [];
    });
    if (logins[1] && logins[0]?.role === logins[1].role) {
      throw new Failure("usage", "the journal and lifecycle each need a role of their own");
    }
    const url = must(settings.databaseUrl.parse(flags.databaseUrl.trim()), "--database-url");
    const database = await openPostgres(url, { log: createLogger("warn"), preparedStatements: false });
    try {
      await migrateAuthority(database);
      await migrateJournal(database);
      const suffix = await poolerSuffix(database, url);
      for (const login of logins) {
        if (suffix && login.role.endsWith(suffix)) login.role = login.role.slice(0, -suffix.length);
        if (await admitRole(database, login.service, login)) await demandPassword(login);
      }
    } finally {
      await database.close();
    }
    return {
      json: { roles: Object.fromEntries(logins.map(({ service, role }) => [service, role])) },
      lines: [
        "The database is up to date.",
        ...logins.map(({ service, role }) => `${role} has the rights of ${service}.`),
      ],
    };
  },
};
