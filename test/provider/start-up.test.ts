import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { readSettings } from "../../sdk/provider/settings.js";
import type { Certificate } from "../../wire/rpc/certificate.js";
import { testAuthority } from "../support/certificates.js";
import { tempFolder } from "../support/cleanup.js";
import { closeAll, credentials, node, packageOf, startProvider } from "./stand-in-host.js";

describe("a provider's start-up", () => {
  afterEach(closeAll);
  const handler = () => ({});

  it("names every missing handler, disposer and compensation, with what to add", async () => {
    const effects = {
      hold: { class: "ephemeral-revertible", kind: "timer" },
      booking: { class: "compensatable", compensation: "cancel" },
    };
    const { summary } = packageOf({ book: { effects }, constructor: {} });
    await assert.rejects(startProvider(summary, { book: handler }), ({ message }: Error) => {
      assert.match(message, /constructor has no handler; add \{ "constructor": async/);
      assert.match(message, /book has no disposer for hold; add .*dispose: \{ "hold"/);
      assert.match(message, /book has no compensation for booking; add .*compensate: \{ "cancel"/);
      return true;
    });
  });

  it("provides the component that it has handlers for, whole", async () => {
    const { summary } = packageOf({ a: { component: "one" }, b: { component: "one" }, c: { component: "two" } });
    await assert.rejects(startProvider(summary, { a: handler }), /b has no handler/);
    await assert.rejects(startProvider(summary, { misspelt: handler }), /a has no handler/);
    const { admission } = await startProvider(summary, { c: handler });
    const names = (await admission.describe({})).offers.map(({ capabilityId }) => capabilityId.split("@")[0]);
    assert.deepEqual(names, ["c"]);
  });
});

describe("a provider's settings", () => {
  const { text, summary } = packageOf({ echo: {} });
  const folder = tempFolder();
  let files = 0;
  const file = (content: string) => {
    const path = join(folder, String(files++));
    writeFileSync(path, content);
    return path;
  };
  const read = (env: object, members: object = {}) =>
    readSettings(
      {},
      {
        ONCEWARD_PACKAGE: file(text),
        ONCEWARD_PROVIDER_CREDENTIALS: file(JSON.stringify({ ...credentials, ...members })),
        ...env,
      },
    );
  let certificate: Certificate;
  let tls: Record<string, string>;
  before(async () => {
    certificate = await (await testAuthority()).issue();
    tls = { ONCEWARD_PROVIDER_TLS_CERT: file(certificate.cert), ONCEWARD_PROVIDER_TLS_KEY: file(certificate.key) };
  });
  const secure = { address: "https://refunds.example.test:7500" };

  it("takes files as an editor saves them", () => {
    const saved = (value: unknown) => file(`\ufeff${JSON.stringify(value, null, 2).replaceAll("\n", "\r\n")}\r\n`);
    const settings = read({
      ONCEWARD_PACKAGE: saved(JSON.parse(text)),
      ONCEWARD_PROVIDER_CREDENTIALS: saved(credentials),
    });
    assert.deepEqual([settings.package, settings.credentials.host], [summary, node.did]);
  });

  it("listens where the address says, unless told otherwise", () => {
    const socket = (env: object, members?: object) => {
      const { hostname, port } = read(env, members).listen;
      return [hostname, port];
    };
    assert.deepEqual(socket({}, { address: "http://[::1]:7500" }), ["::1", 7500]);
    assert.deepEqual(socket(tls, secure), ["0.0.0.0", 7500]);
    assert.deepEqual(socket({ ...tls, ONCEWARD_PROVIDER_LISTEN: "127.0.0.2" }, secure), ["127.0.0.2", 7500]);
    assert.deepEqual(socket({ ...tls, ONCEWARD_PROVIDER_LISTEN: "[::]:9" }, secure), ["::", 9]);
    assert.deepEqual(read(tls, secure).listen.tls?.current(), certificate);
  });

  it("says what is wrong, and never shows the key", () => {
    const plainText = { address: "http://refunds.example.test:7500" };
    const cases: [object, object, RegExp][] = [
      [{ ONCEWARD_PROVIDER_CREDENTIALS: undefined }, {}, /Set ONCEWARD_PROVIDER_CREDENTIALS/],
      [{ ONCEWARD_PROVIDER_CREDENTIALS: JSON.stringify(credentials) }, {}, /Cannot read the file/],
      [{ ONCEWARD_PROVIDER_CREDENTIALS: file(credentials.key) }, {}, /not valid JSON/],
      [{ ONCEWARD_PACKAGE: undefined }, {}, /onceward package build/],
      [{ ONCEWARD_PACKAGE: file(text.replace('"version":"1"', '"version":"2"')) }, {}, /changed after it was signed/],
      [{}, { host: "nobody" }, /"host"/],
      [{}, { key: "nothing" }, /"key"/],
      [{}, { admission: 7 }, /"admission"/],
      [{}, plainText, /needs https/],
      [{}, secure, /Set ONCEWARD_PROVIDER_TLS_CERT/],
      [{ ...tls, ONCEWARD_PROVIDER_TLS_KEY: file("no key") }, secure, /not a pair/],
      [{ ONCEWARD_PROVIDER_ADMISSION: "admission:7421" }, {}, /ONCEWARD_PROVIDER_ADMISSION/],
      [tls, {}, /host dials http/],
      [{ ONCEWARD_PROVIDER_TLS_KEY: tls.ONCEWARD_PROVIDER_TLS_KEY }, secure, /Set both/],
      [{ ONCEWARD_PROVIDER_LISTEN: "7500:x" }, {}, /Cannot listen/],
      [{ ONCEWARD_PROVIDER_LISTEN: "7500" }, {}, /Cannot listen/],
    ];
    for (const [env, members, expected] of cases) {
      assert.throws(
        () => read(env, members),
        ({ message }: Error) => expected.test(message) && !message.includes(credentials.key.split("\n")[1]!),
        String(expected),
      );
    }
    assert.equal(read({ ONCEWARD_PROVIDER_MESH_TLS: "true" }, plainText).listen.meshTls, true);
  });
});
