const whole = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const rough = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });
const compact = new Intl.NumberFormat("en-US", {
  notation: "compact",
  maximumSignificantDigits: 3,
});

export const count = (value: number): string => whole.format(value);
export const real = (value: number): string => (value >= 1000 ? whole : rough).format(value);
export const short = (value: number): string => compact.format(value);

export function plural(value: number, noun: string): string {
  return `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
}

export function percent(part: number, total = 1): string {
  const share = total ? (100 * part) / total : 0;
  return share > 0 && share < 0.05 ? "<0.1%" : `${share.toFixed(1)}%`;
}

export function change(ratio: number): string {
  if (!Number.isFinite(ratio)) return "";
  const size = percent(Math.abs(ratio - 1));
  return ratio === 1 || size.startsWith("<") ? "0.0%" : `${ratio < 1 ? "−" : "+"}${size}`;
}

function unitFor(value: number, units: readonly string[], step: number): [number, string] {
  let power = 0;
  while (power < units.length - 1 && value >= 999.5 * step ** power) power++;
  return [step ** power, units[power] ?? ""];
}

const TIME_UNITS = ["ns", "µs", "ms", "s"];

export function time(nanoseconds: number): string {
  const [size, unit] = unitFor(nanoseconds, TIME_UNITS, 1000);
  return nanoseconds ? `${real(nanoseconds / size)} ${unit}` : "0";
}

// With enough digits to tell it from a moment that is `step` later.
export function moment(nanoseconds: number, step: number): string {
  const [size, unit] = unitFor(nanoseconds, TIME_UNITS, 1000);
  const digits = Math.ceil(Math.log10(size / Math.max(step, 1)) - 1e-9);
  return nanoseconds ? `${(nanoseconds / size).toFixed(Math.max(digits, 0))} ${unit}` : "0";
}

export function bytes(value: number): string {
  const [size, unit] = unitFor(value, ["B", "KiB", "MiB", "GiB", "TiB"], 1024);
  return `${real(value / size)} ${unit}`;
}

export const baseName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

// For a label with little room: a C++ name without its parameters and outer scopes.
export function brief(name: string): string {
  if (name.length <= 28 || !name.includes("::")) return name;
  let bare = name.replaceAll("(anonymous namespace)::", "");
  for (let last = ""; last !== bare; ) {
    last = bare;
    bare = bare.replace(/(?<!operator[<-]*)<[^<>]*>|(?<!operator)\([^()]*\)( const)?/g, "");
  }
  return bare.split("::").slice(-2).join("::") || name;
}

// As people write a C++ name: with no blanks to agree on, and none of the library's own spellings.
function plainly(name: string): string {
  return name
    .toLowerCase()
    .replace(/\(anonymous namespace\)::|__cxx11::|__1::|\[abi:\w+\]|\s/g, "")
    .replaceAll("basic_string<char,std::char_traits<char>,std::allocator<char>>", "string")
    .replace(/(?<=[<,(])std::/g, "");
}

function withoutArguments(name: string): string {
  let bare = name;
  for (let last = ""; last !== bare; ) {
    last = bare;
    bare = bare.replace(/(?<!operator[<-]*)<[^<>]*>/g, "");
  }
  return bare;
}

// Template arguments are often left out, or only the first is given.
export function matchesName(name: string, query: string): boolean {
  const [whole, wanted] = [plainly(name), plainly(query).replace(/(?<!operator)\(\)$/, "(")];
  if (whole.includes(wanted)) return true;
  if (!whole.includes("<")) return false;
  const given = wanted.match(/(?<=<)[^<>]+/g) ?? [];
  return (
    withoutArguments(whole).includes(withoutArguments(wanted)) &&
    given.every((part) => whole.includes(`<${part}`))
  );
}

// For a command that is to be pasted into a shell.
export function quoted(word: string): string {
  return /^[\w./:=+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
