import { X509Certificate } from "node:crypto";
import { bothNamesOf, type Config } from "../../platform/config.js";
import { renewable, type ServedCertificate } from "../../wire/rpc/certificate.js";
import { messageOf } from "../../wire/rpc/error.js";
import { Failure, must } from "../failure.js";
import { tryReadText } from "../files.js";

export function readServedCertificate({ tlsCert, tlsKey }: Config): ServedCertificate | undefined {
  if (tlsCert === undefined || tlsKey === undefined) return undefined;
  try {
    return renewable(() => ({
      cert: must(tryReadText(tlsCert), "the certificate"),
      key: must(tryReadText(tlsKey), "the key"),
    }));
  } catch (error) {
    throw new Failure("usage", `${bothNamesOf("tlsCert")} and ${bothNamesOf("tlsKey")}: ${messageOf(error)}`);
  }
}

export function readAuthorities({ tlsCa }: Config): string | undefined {
  if (tlsCa === undefined) return undefined;
  const text = must(tryReadText(tlsCa), bothNamesOf("tlsCa"));
  try {
    new X509Certificate(text);
  } catch {
    throw new Failure("usage", `${bothNamesOf("tlsCa")}: the file holds no certificate in PEM`);
  }
  return text;
}
