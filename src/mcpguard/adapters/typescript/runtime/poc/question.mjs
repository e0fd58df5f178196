// Reading what poc.py sends.
import { isObject } from "../code/tree.mjs";
import { kept } from "./steps.mjs";

/** The finding with its `runs`, the fault first. `big` says that the peer has integers beyond 2^53. */
export function readQuestion(text) {
  const { tag, runs, ...finding } = JSON.parse(text);
  let big = false;

  // The application gets large integers as JSON.parse gives them, and the peer keeps them exact.
  function untag(value, exact) {
    if (Array.isArray(value)) return value.map((item) => untag(item, exact));
    if (!isObject(value)) return value;
    if (Array.isArray(value[tag])) return kept(value[tag]);
    if (tag in value) {
      big ||= exact;
      return exact ? BigInt(value[tag]) : Number(value[tag]);
    }
    const inPeer = (key) => exact && key !== "app" && !(key === "value" && value.verb === "do");
    return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, untag(part, inPeer(key))]));
  }

  const { role, transport } = finding;
  const peer = transport === "stdio" ? "stdio" : role === "server" ? "http-client" : "http-server";
  return { ...finding, peer, runs: untag(runs, true), big };
}
