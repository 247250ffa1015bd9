// Version 1.6.0 ships types, but crashes Node 20 as it loads. So 1.5.1 is pinned, and these stand in.
declare module "fs-native-extensions" {
  export function tryLock(descriptor: number): boolean;
  export function unlock(descriptor: number): void;
  export function waitForLockSync(descriptor: number): void;
}
