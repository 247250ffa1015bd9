import { Component, type ReactNode } from "react";
import { Problem } from "./states.js";

/** Keeps the rest of the console working when one page cannot be drawn. */
export class Boundary extends Component<{ readonly children: ReactNode }, { readonly error?: Error }> {
  override state: { readonly error?: Error } = {};

  static getDerivedStateFromError(error: Error): { error: Error } {
    return { error };
  }

  override render(): ReactNode {
    const { error } = this.state;
    return error ? <Problem error={error} title="This page could not be shown" /> : this.props.children;
  }
}
