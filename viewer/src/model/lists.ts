// For an index that the data promises to be valid.
export function at<T>(list: ArrayLike<T>, index: number): T {
  const item = list[index];
  if (item === undefined) throw new RangeError(`no item ${index} among ${list.length}`);
  return item;
}

export function add(list: Float64Array | number[], index: number, amount: number): void {
  list[index] = (list[index] ?? 0) + amount;
}

export function addTo<K>(map: Map<K, number>, key: K, amount: number): void {
  map.set(key, (map.get(key) ?? 0) + amount);
}

export function obtain<K, V>(map: Map<K, V>, key: K, make: () => V): V {
  let value = map.get(key);
  if (value === undefined) {
    value = make();
    map.set(key, value);
  }
  return value;
}

export function sum<T>(list: readonly T[], value: (item: T) => number): number {
  return list.reduce((total, item) => total + value(item), 0);
}

// The first of the greatest.
export function greatest<T>(list: Iterable<T>, value: (item: T) => number): T | undefined {
  let best: T | undefined;
  for (const item of list) if (best === undefined || value(item) > value(best)) best = item;
  return best;
}

export function largest<T>(list: Iterable<T>, value: (item: T) => number): number {
  const best = greatest(list, value);
  return best === undefined ? 0 : value(best);
}

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}

// In an ascending list, the first index from `low` on whose value is above `value`.
export function firstAbove(list: Float64Array, value: number, low = 0): number {
  for (let high = list.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (at(list, middle) > value) high = middle;
    else low = middle + 1;
  }
  return low;
}
