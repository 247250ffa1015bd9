import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { request } from "node:https";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { parse } from "yaml";
import { readConfig } from "../../platform/config.js";
import { packagePath } from "../../platform/package-path.js";
import { testAuthority } from "../support/certificates.js";
import { tempFolder } from "../support/cleanup.js";
import { Home, Run } from "../support/home.js";
import { lastingPort } from "../support/node-process.js";
import { findProgram } from "../support/programs.js";
import { describeIf } from "../support/suites.js";
import { until } from "../support/wait.js";
import { findKustomize, render, workloadsOf } from "./manifests.js";

const etcd = findProgram("etcd", "etcd");
const apiServer = findProgram("kube-apiserver", "kubernetes-server");

describeIf(findKustomize() && etcd && apiServer, "a real kube-apiserver, at the restricted level", function () {
  this.timeout(180_000);
  const token = randomUUID();
  const servers: Run[] = [];
  let port: number;
  let ca: string;

  async function ask(method: string, path: string, body?: object) {
    const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
    const response: any = await new Promise((resolve, reject) =>
      request({ host: "127.0.0.1", port, ca, method, path, headers }, resolve)
        .on("error", reject)
        .end(JSON.stringify(body)),
    );
    return { status: response.statusCode, warning: response.headers.warning, body: await text(response) };
  }

  /** A dry run goes through validation and admission, and stores nothing. */
  function offer(object: any) {
    const group = object.apiVersion === "v1" ? "api/v1" : `apis/${object.apiVersion}`;
    const plural = `${object.kind.toLowerCase().replace(/y$/, "ie")}s`;
    return ask("POST", `/${group}/namespaces/onceward/${plural}?dryRun=All&fieldValidation=Strict`, object);
  }

  /** The level is enforced on pods. A workload only draws a warning. */
  function podOf({ metadata, spec }: any) {
    const claims = (spec.volumeClaimTemplates ?? []).map(({ metadata: { name } }) => ({
      name,
      persistentVolumeClaim: { claimName: name },
    }));
    const volumes = [...spec.template.spec.volumes, ...claims];
    return {
      apiVersion: "v1",
      kind: "Pod",
      metadata: { name: metadata.name },
      spec: { ...spec.template.spec, volumes },
    };
  }

  async function acceptsAll(objects: any[]) {
    for (const object of [...objects, ...workloadsOf(objects).map(podOf)]) {
      const { status, warning, body } = await offer(object);
      assert.deepEqual(
        [status, warning],
        [201, undefined],
        `${object.kind} ${object.metadata.name}: ${warning ?? body}`,
      );
    }
  }

  before(async () => {
    const cwd = tempFolder();
    const authority = await testAuthority();
    const { cert, key } = await authority.issue();
    const signer = generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey.export({
      type: "sec1",
      format: "pem",
    });
    const files = {
      "tls.crt": cert,
      "tls.key": key,
      "signer.key": signer,
      "tokens.csv": `${token},test,1,system:masters`,
    };
    for (const [name, content] of Object.entries(files)) writeFileSync(join(cwd, name), content);
    const [store, peer] = [`http://127.0.0.1:${await lastingPort()}`, `http://127.0.0.1:${await lastingPort()}`];
    [port, ca] = [await lastingPort(), authority.ca];
    const start = (program: string, flags: string) =>
      servers.push(new Run(spawn(program, flags.split(/\s+/), { cwd, env: {} })));
    start(
      etcd!,
      `--listen-client-urls=${store} --advertise-client-urls=${store} --listen-peer-urls=${peer}
      --initial-advertise-peer-urls=${peer} --initial-cluster=default=${peer}`,
    );
    start(
      apiServer!,
      `--etcd-servers=${store} --bind-address=127.0.0.1 --advertise-address=127.0.0.1 --secure-port=${port}
      --endpoint-reconciler-type=none --tls-cert-file=tls.crt --tls-private-key-file=tls.key --token-auth-file=tokens.csv
      --service-account-issuer=test --service-account-key-file=signer.key --service-account-signing-key-file=signer.key
      --service-cluster-ip-range=10.0.0.0/24 --disable-admission-plugins=ServiceAccount`,
    );
    await until("the API server is ready", async () => (await ask("GET", "/readyz")).status === 200, 150_000).catch(
      () => assert.fail(servers[1]!.output.slice(-3000)),
    );
    const namespace = parse(readFileSync(packagePath("deploy/k8s/namespace.yaml"), "utf8"));
    assert.equal((await ask("POST", "/api/v1/namespaces", namespace)).status, 201);
  });
  after(() => Promise.all(servers.map((server) => server.stop("SIGKILL"))));

  for (const folder of ["overlays/trial", "overlays/production", "provider"]) {
    it(`accepts ${folder}, and its pods`, async () => acceptsAll(await render(folder)));
  }

  it("accepts the Secrets for managed stores, which are all that production names", async () => {
    const { items } = (await new Home().ok("secrets host --database-url postgres://admin:pw@db.example.test/calls"))
      .json;
    await acceptsAll(items);
    const named = JSON.stringify(await render("overlays/production")).matchAll(
      /"secretName":"(.*?)"|"secretKeyRef":\{[^}]*"name":"(.*?)"/g,
    );
    assert.deepEqual(
      new Set(Array.from(named, ([, a, b]) => a ?? b)),
      new Set(items.map(({ metadata }) => metadata.name)),
    );
    const { data } = items.find(({ metadata }) => metadata.name === "onceward-journal-database");
    assert.match(atob(data.url), /^postgres:\/\/onceward_journal:\w{48}@db.example.test\/calls\?sslmode=verify-full$/);
  });

  it("would refuse a pod that may be root, and a misspelt field", async () => {
    const [workload] = workloadsOf(await render("provider"));
    const pod = podOf(workload);
    assert.match((await offer({ ...pod, spec: { ...pod.spec, securityContext: {} } })).body, /violates PodSecurity/);
    assert.match((await offer({ ...workload, spec: { ...workload.spec, replica: 2 } })).body, /unknown field/);
  });
});

describeIf(findKustomize(), "the production overlay", () => {
  let objects: any[];
  before(async () => (objects = await render("overlays/production")));
  const deployments = () => objects.filter(({ kind }) => kind === "Deployment");

  it("demands a standby, and leaves time to drain", () => {
    const config = (readConfig({}, objects.find(({ kind }) => kind === "ConfigMap").data) as any).value;
    assert.equal(config.synchronousStandby, true);
    assert.equal(deployments().length, 5);
    for (const { spec } of deployments().map((each) => each.spec.template)) {
      assert.ok(
        spec.containers[0].lifecycle.preStop.sleep.seconds + config.drainMs / 1000 + 15 <=
          spec.terminationGracePeriodSeconds,
      );
    }
  });

  it("opens a path between two services at both ends or at neither", () => {
    const matches = (labels: any, { matchLabels = {}, matchExpressions = [] }: any) =>
      Object.entries(matchLabels).every(([key, value]) => labels[key] === value) &&
      matchExpressions.every(({ key, values }) => values.includes(labels[key]));
    const allows = (own: any, direction: "ingress" | "egress", other: any) =>
      objects
        .filter(({ kind, spec }) => kind === "NetworkPolicy" && matches(own, spec.podSelector))
        .flatMap(({ spec }) => spec[direction] ?? [])
        .filter(({ ports }) => ports?.some(({ port }) => port === 7421))
        .flatMap(({ from, to }) => from ?? to)
        .some(({ podSelector }) => podSelector && matches(other, podSelector));
    const pods = deployments().map(({ spec }) => spec.template.metadata.labels);
    const open = pods.flatMap((from) =>
      pods.filter((to) => {
        assert.equal(allows(from, "egress", to), allows(to, "ingress", from), JSON.stringify([from, to]));
        return allows(from, "egress", to);
      }),
    );
    assert.equal(open.filter((to) => to["app.kubernetes.io/name"] === "onceward-journal").length, 4);
  });
});
