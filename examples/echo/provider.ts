import { serveProvider } from "onceward/provider";

await serveProvider({ echo: (input) => input });
