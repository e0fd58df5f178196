// The SDK under audit. MCPGUARD_PACKAGES gives the folder of each of its packages.
import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";

const SCOPE = "@modelcontextprotocol";
export const folders = JSON.parse(process.env.MCPGUARD_PACKAGES);
export const folderOf = (part) => folders[`${SCOPE}/${part}`];
export const generation = folderOf("sdk") ? 1 : 2;

/** The URL of a module as the SDK's own code would find it, or undefined if it is not installed. */
export function resolve(specifier) {
  if (specifier.startsWith("node:")) return specifier;
  const [scope, part] = specifier.split("/");
  const folder = scope === SCOPE ? folderOf(part) : Object.values(folders)[0];
  try {
    const url = folder && import.meta.resolve(specifier, pathToFileURL(`${folder}/package.json`).href);
    return url && existsSync(new URL(url)) ? url : undefined;
  } catch (error) {
    if (["ERR_PACKAGE_PATH_NOT_EXPORTED", "ERR_MODULE_NOT_FOUND"].includes(error.code)) return undefined;
    throw error;
  }
}

const modules = new Map();

/** A module's exports, or undefined if it is not installed. */
export function load(specifier) {
  if (!modules.has(specifier)) {
    const url = resolve(specifier);
    modules.set(specifier, Promise.resolve(url && import(url)));
  }
  return modules.get(specifier);
}

/** What an application has to know about the release. */
export const traits = { generation, express: Boolean(resolve(`${SCOPE}/sdk/server/express.js`)) };
