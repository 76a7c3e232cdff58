// The C importer's JSON interface, src/io/json/json.h, filled by JSON.parse.
/** @import { Heap } from "./heap.js" */

/** In the order of ossa_json_type. */
const TYPES = ["null", "boolean", "number", "string", "array", "object"];

/**
 * @typedef {object} Node
 * @property {any} value
 * @property {Map<string | number, number>} [children] the handles given out so far
 * @property {number} [text] the C string of a string
 * @property {Map<number, number>} [nextKeys] from each key's C string to the next one's
 */

/** @param {unknown} value */
function typeOf(value) {
  return value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
}

/**
 * The imports for one module, which has one document at a time. A handle is a place in `nodes`.
 * @param {() => Heap} getHeap
 */
export function jsonImports(getHeap) {
  /** @type {Node[]} */
  const nodes = [{ value: null }];
  /** @type {number[]} */
  const strings = [];

  /** @param {string} text */
  function keep(text) {
    return strings[strings.push(getHeap().allocateText(text)) - 1];
  }

  /** @param {number} handle @param {string} type @param {string | number} key */
  function child(handle, type, key) {
    const node = nodes[handle];
    if (typeOf(node.value) !== type || !Object.hasOwn(node.value, key)) {
      return 0;
    }
    node.children ??= new Map();
    if (!node.children.has(key)) {
      node.children.set(key, nodes.push({ value: node.value[key] }) - 1);
    }
    return node.children.get(key);
  }

  /** @param {Node} node */
  function linkKeys(node) {
    const keys = typeOf(node.value) === "object" ? Object.keys(node.value).map(keep) : [];
    return new Map(keys.map((key, place) => [keys[place - 1] ?? 0, key]));
  }

  /** @type {Record<string, (...values: number[]) => number | void>} */
  const imports = {
    ossa_json_host_parse(text, size, reason, capacity) {
      try {
        const source = new TextDecoder("utf-8", { fatal: true }).decode(
          getHeap().bytes(text, size),
        );
        return nodes.push({ value: JSON.parse(source) }) - 1;
      } catch (error) {
        const message = error instanceof SyntaxError ? error.message : "it is not UTF-8";
        getHeap().writeText(message, reason, capacity);
        return 0;
      }
    },
    ossa_json_destroy() {
      nodes.length = 1;
      strings.splice(0).forEach((at) => getHeap().free(at));
    },
    ossa_json_type_of: (handle) => TYPES.indexOf(typeOf(nodes[handle].value)),
    ossa_json_number_of(handle) {
      const { value } = nodes[handle];
      return typeof value === "number" ? value : Number(value === true);
    },
    ossa_json_string_of(handle) {
      const node = nodes[handle];
      return typeof node.value === "string" ? (node.text ??= keep(node.value)) : 0;
    },
    ossa_json_length_of(handle) {
      const { value } = nodes[handle];
      return Array.isArray(value) ? value.length : 0;
    },
    ossa_json_element_of: (handle, index) => child(handle, "array", index),
    ossa_json_member_of: (handle, key) => child(handle, "object", getHeap().text(key)),
    ossa_json_next_key(handle, previous) {
      nodes[handle].nextKeys ??= linkKeys(nodes[handle]);
      return nodes[handle].nextKeys.get(previous) ?? 0;
    },
  };
  return imports;
}
