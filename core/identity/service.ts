export const serviceNames = ["admission", "journal", "lifecycle", "reconciler", "gateway"] as const;

export type ServiceName = (typeof serviceNames)[number];
