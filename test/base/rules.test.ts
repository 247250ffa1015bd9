import assert from "node:assert/strict";
import fc from "fast-check";
import { parseHttpRequest } from "../../core/base/http-request.js";
import { createRedactor } from "../../core/base/redact.js";

const origin = "https://api.example";
const awkward = fc.oneof(
  fc.string({ unit: "binary" }),
  fc.string({ unit: fc.constantFrom(..."./\\?#&=%;+ a{}$".split(""), "%2e", "..", "\r\n") }),
);

describe("the rules of http.request", () => {
  it("keeps any value inside its own path segment and query member, or refuses it", () => {
    let accepted = 0;
    const property = fc.property(awkward, awkward, (id, text) => {
      const input = { method: "GET", path: "/a/{id}/b", params: { id }, query: { [text]: text } };
      const request = parseHttpRequest(input, [origin]);
      if (!request.ok) return assert.ok(id === "" || id.includes("."));
      const url = new URL(origin + request.value.target);
      assert.deepEqual(url.pathname.split("/").map(decodeURIComponent), ["", "a", id, "b"]);
      assert.deepEqual([...url.searchParams], [[text, text]]);
      accepted++;
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
    assert.ok(accepted > 500);
  });

  it("refuses values that a server could resolve to another path", () => {
    for (const id of ["", ".", "..", "../admin", "a/..", "..\\admin", "..;", null, ["a"], { a: 1 }]) {
      assert.equal(parseHttpRequest({ method: "GET", path: "/a/{id}", params: { id } }, [origin]).ok, false);
    }
    for (const id of ["a..b", ".env", "...", "%2e%2e", 0, false]) {
      assert.equal(parseHttpRequest({ method: "GET", path: "/a/{id}", params: { id } }, [origin]).ok, true);
    }
  });

  it("matches an origin exactly", () => {
    for (const near of [
      "http://api.example",
      `${origin}:444`,
      `${origin}.other`,
      `${origin}@other`,
      `${origin}/`,
      null,
    ]) {
      assert.equal(parseHttpRequest({ method: "GET", origin: near }, [origin]).ok, false);
    }
    assert.equal(parseHttpRequest({ method: "GET" }, [origin, "https://other.example"]).ok, false);
    assert.equal(parseHttpRequest({ method: "GET" }, []).ok, false);
  });

  it("finds a secret under layers of escapes, and leaves other text alone", () => {
    const eachChar = (escape: (hex: string) => string) => (text: string) =>
      text.replace(/./g, (char) => escape(char.charCodeAt(0).toString(16)));
    const escapes = fc.constantFrom(
      (text: string) => JSON.stringify(text),
      (text: string) => JSON.stringify(text).replaceAll("/", "\\/"),
      encodeURIComponent,
      (text: string) => new URLSearchParams({ text }).toString(),
      eachChar((hex) => `%${hex}`),
      eachChar((hex) => `\\u00${hex}`),
    );
    const secrets = fc.string({ minLength: 4 }).map((text) => `key${text}end`);
    const property = fc.property(secrets, fc.array(escapes, { maxLength: 2 }), (secret, layers) => {
      const redact = createRedactor([secret]);
      assert.match(redact(layers.reduce((text, escape) => escape(text), `is ${secret}!`)), /\[redacted\]/);
      assert.equal(redact("100%25 of a \\u0041 text with no secret"), "100%25 of a \\u0041 text with no secret");
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });
});
