// What the forms of questions and of states share.

import { useElement } from "../../lib/hooks.js";
import { useLayoutEffect, useRef } from "../../lib/preact.js";

/**
 * The props that tie a control to one field of `item`.
 * @template T
 * @param {T} item
 * @param {(item: T) => void} onChange
 */
export function binder(item, onChange) {
  return (/** @type {keyof T} */ name) => ({
    value: item[name],
    onInput: (/** @type {On<HTMLInputElement>} */ event) =>
      onChange({ ...item, [name]: event.currentTarget.value }),
  });
}

/**
 * Edits a list that is drawn in the element `ref`. The focus goes to the last `start` there when an
 * item is added, and to `adder` when one is removed along with its button.
 * @template T
 * @param {T[]} items
 * @param {(items: T[]) => void} onChange
 * @param {{ start: string, adder: string }} selectors
 */
export function useList(items, onChange, { start, adder }) {
  const [ref, wanted] = [useElement(), useRef("")];
  useLayoutEffect(() => {
    const last =
      wanted.current && [...(ref.current?.querySelectorAll(wanted.current) ?? [])].at(-1);
    if (last instanceof HTMLElement) last.focus();
    wanted.current = "";
  }, [items]);
  return {
    ref,
    /** @param {T} item */
    add(item) {
      wanted.current = start;
      onChange([...items, item]);
    },
    /** @type {(index: number) => (item: T) => void} */
    replacer: (index) => (item) => onChange(items.with(index, item)),
    /** @type {(index: number) => () => void} */
    remover: (index) => () => {
      wanted.current = adder;
      onChange(items.toSpliced(index, 1));
    },
  };
}
