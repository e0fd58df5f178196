// One tree for both runs of a PoC, which asks for `fault` at the smallest places where they differ.
import { isDeepStrictEqual as same } from "node:util";
import { Block, Code, Either, block, isObject, js } from "./tree.mjs";

const alike = (a, b) => a instanceof Code && b instanceof Code && same(a.pieces, b.pieces);
const own = (object, name) => (Object.hasOwn(object, name) ? object[name] : undefined);

export function merge(fault, control) {
  if (same(fault, control)) return fault;
  const itemwise = (left, right) => left.map((item, index) => merge(item, right[index]));
  if (alike(fault, control)) return new Code(fault.pieces, itemwise(fault.parts, control.parts));
  if (fault instanceof Block) return align(fault.statements, control.statements);
  if (Array.isArray(fault) && Array.isArray(control) && fault.length === control.length) {
    return itemwise(fault, control);
  }
  if (!isObject(fault) || !isObject(control)) return new Either(fault, control);
  const names = Object.keys({ ...control, ...fault });
  return Object.fromEntries(names.map((name) => [name, merge(own(fault, name), own(control, name))]));
}

/** Pairs as many statements as can be paired in order, equal ones before similar ones. */
function align(fault, control) {
  const worth = (i, j) => (same(fault[i], control[j]) ? 3 : alike(fault[i], control[j]) ? 1 : -Infinity);
  const best = Array.from({ length: fault.length + 1 }, () => Array(control.length + 1).fill(0));
  for (let i = fault.length - 1; i >= 0; i--) {
    for (let j = control.length - 1; j >= 0; j--) {
      best[i][j] = Math.max(best[i + 1][j], best[i][j + 1], best[i + 1][j + 1] + worth(i, j));
    }
  }
  const merged = [];
  let [i, j, onlyFault, onlyControl] = [0, 0, [], []];
  const flush = () =>
    merged.push(only(js`fault`, onlyFault.splice(0)), only(js`!fault`, onlyControl.splice(0)));
  while (i < fault.length && j < control.length) {
    if (best[i][j] === best[i + 1][j + 1] + worth(i, j)) {
      flush();
      merged.push(merge(fault[i++], control[j++]));
    } else if (best[i][j] === best[i + 1][j]) onlyFault.push(fault[i++]);
    else onlyControl.push(control[j++]);
  }
  onlyFault.push(...fault.slice(i));
  onlyControl.push(...control.slice(j));
  flush();
  return block(merged);
}

function only(test, statements) {
  if (statements.length < 2) return statements.length && js`if (${test}) ${statements[0]}`;
  return js`if (${test}) {
    ${block(statements)}
  }`;
}
