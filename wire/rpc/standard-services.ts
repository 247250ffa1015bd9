import { toBinary, type DescFile, type DescService } from "@bufbuild/protobuf";
import { FileDescriptorProtoSchema } from "@bufbuild/protobuf/wkt";
import type { Server } from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";
import { ReflectionService } from "@grpc/reflection";
import { HealthImplementation, protoPath } from "grpc-health-check";

export interface StandardServices {
  readonly addTo: (server: Server) => void;
  setServing(serving: boolean): void;
}

const withImports = (file: DescFile): DescFile[] => [file, ...file.dependencies.flatMap(withImports)];

/** gRPC health and reflection. They take no token, and tell only the published contracts and whether it serves. */
export function standardServices(services: readonly DescService[]): StandardServices {
  const names = services.map(({ typeName }) => typeName);
  const fileDescriptorProtos = services
    .flatMap(({ file }) => withImports(file))
    .map(({ proto }) => Buffer.from(toBinary(FileDescriptorProtoSchema, proto)));
  const own = { format: "Protocol Buffer 3 EnumDescriptorProto", type: {}, fileDescriptorProtos } as const;
  const reflection = new ReflectionService(
    { ...loadSync(protoPath), own },
    { services: [...names, "grpc.health.v1.Health"] },
  );
  const health = new HealthImplementation();
  let announced: boolean | undefined;
  return {
    addTo(server) {
      health.addToServer(server);
      reflection.addToServer(server);
    },
    setServing(serving) {
      if (serving === announced) return;
      announced = serving;
      for (const name of ["", ...names]) health.setStatus(name, serving ? "SERVING" : "NOT_SERVING");
    },
  };
}
