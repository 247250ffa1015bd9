import { existsSync } from "node:fs";
import { serviceNames } from "../../core/identity/service.js";
import type { DoctorFinding } from "../../platform/doctor/finding.js";
import type { RunningKeys } from "../../platform/doctor/replicas.js";
import { DoctorService, type ExamineResponse } from "../../wire/gen/onceward/v1/doctor_pb.js";
import { withAdmin, type Admin } from "../common/admin.js";
import { Failure } from "../common/failure.js";
import { homePath } from "../common/home.js";
import { filedCertifiers, readService } from "../hosting/founding.js";

const examineMsMax = 60_000;

export const examine = ({ connection }: Admin): Promise<ExamineResponse> =>
  connection.stub(DoctorService).examine({}, { timeoutMs: examineMsMax });

/** Undefined where the host cannot be asked, as when it is stopped. */
export const findRunningKeys = (keyName: string): Promise<RunningKeys[] | undefined> =>
  withAdmin(keyName, async (admin) => (await examine(admin)).keys).catch((error: unknown) => {
    if (error instanceof Failure) return undefined;
    throw error;
  });

/** Compares the replicas with this home's files, if it has the files of that host and has ever rotated them. */
export function judgeRunningKeys(running: readonly RunningKeys[], host: string): DoctorFinding[] {
  if (!serviceNames.every((service) => existsSync(homePath("services", `${service}.json`)))) return [];
  const trusted = filedCertifiers(host);
  if (!trusted) return [];
  const filed: string[] = serviceNames.map((service) => readService(service).identity.key.did);
  return running.map(({ subject, key, certifiers }): DoctorFinding => {
    const about = { check: "keys", subject } as const;
    if (certifiers.some((each) => !trusted.includes(each))) {
      return { ...about, level: "failure", detail: "trusts a key that this home does not: restart it with its file" };
    }
    if (!filed.includes(key) || certifiers.length < trusted.length) {
      return { ...about, level: "warning", detail: "has not restarted since the last step of the rotation" };
    }
    return trusted.length > 1
      ? { ...about, level: "warning", detail: "trusts both the old keys and the new, until the rotation is over" }
      : { ...about, level: "ok", detail: "has the keys that this home has" };
  });
}
