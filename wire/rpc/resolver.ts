import { experimental, type ChannelOptions } from "@grpc/grpc-js";

export const resolverScheme = "onceward-dns";

const refreshMs = 5000;

/**
 * gRPC looks a name up again only when a connection breaks, so it would never use a replica that was added. Ending
 * connections by age would tell it, but fails the calls that cross the server's goodbye, and ours are never resent.
 */
class RefreshingResolver implements experimental.Resolver {
  readonly #dns: experimental.Resolver;
  #timer: NodeJS.Timeout | undefined;

  constructor(target: experimental.GrpcUri, listener: experimental.ResolverListener, options: ChannelOptions) {
    this.#dns = experimental.createResolver({ ...target, scheme: "dns" }, listener, options);
  }

  static getDefaultAuthority({ path }: experimental.GrpcUri): string {
    return path;
  }

  updateResolution(): void {
    this.#timer ??= setInterval(() => this.#dns.updateResolution(), refreshMs).unref();
    this.#dns.updateResolution();
  }

  destroy(): void {
    clearInterval(this.#timer);
    this.#timer = undefined;
    this.#dns.destroy();
  }
}

experimental.registerResolver(resolverScheme, RefreshingResolver);
