import { fromBinary, toBinary, type DescFile, type DescService } from "@bufbuild/protobuf";
import { FileDescriptorProtoSchema, type FileDescriptorProto } from "@bufbuild/protobuf/wkt";
import type { Server } from "@grpc/grpc-js";
import { loadSync, type AnyDefinition } from "@grpc/proto-loader";
import { ReflectionService } from "@grpc/reflection";
import { HealthImplementation, protoPath } from "grpc-health-check";

export interface StandardServices {
  readonly addTo: (server: Server) => void;
  setServing(serving: boolean): void;
}

const withImports = (file: DescFile): DescFile[] => [file, ...file.dependencies.flatMap(withImports)];

/** The loader names a map's entry type without the ending that protobuf demands, and clients then reject the file. */
function healthFiles(): FileDescriptorProto[] {
  const { fileDescriptorProtos } = loadSync(protoPath)["grpc.health.v1.HealthCheckRequest"] as Extract<
    AnyDefinition,
    { format: string }
  >;
  const files = fileDescriptorProtos.map((bytes) => fromBinary(FileDescriptorProtoSchema, bytes));
  for (const { nestedType, field } of files.flatMap(({ messageType }) => messageType)) {
    for (const entry of nestedType.filter(({ options }) => options?.mapEntry)) {
      for (const map of field.filter(({ typeName }) => typeName === entry.name)) map.typeName += "Entry";
      entry.name += "Entry";
    }
  }
  return files;
}

/** gRPC health and reflection. They take no token, and tell only the published contracts and whether it serves. */
export function standardServices(services: readonly DescService[]): StandardServices {
  const names = services.map(({ typeName }) => typeName);
  const files = [...healthFiles(), ...services.flatMap(({ file }) => withImports(file)).map(({ proto }) => proto)];
  const fileDescriptorProtos = files.map((file) => Buffer.from(toBinary(FileDescriptorProtoSchema, file)));
  // The library takes a package's definitions, and reads only the files that they carry.
  const all = { format: "Protocol Buffer 3 EnumDescriptorProto", type: {}, fileDescriptorProtos } as const;
  const reflection = new ReflectionService({ all }, { services: [...names, "grpc.health.v1.Health"] });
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
