import { join } from "node:path";
import ts from "typescript";

/** Each entry's file of declarations, by the name that a program imports. `dist` stands for the package's own. */
export function typeEntries({ exports }, dist) {
  const typed = Object.entries(exports).filter(([, files]) => files.types);
  return Object.fromEntries(typed.map(([entry, { types }]) => [join("waymark", entry), types.replace("./dist", dist)]));
}

/** Compiles a program against `entries`. The declarations in `others` are loaded beside them, for `brokenTypes`. */
export function compile(file, entries, others = {}) {
  const program = ts.createProgram([file, ...Object.values(entries), ...Object.values(others)], {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    target: ts.ScriptTarget.ES2022,
    module: ts.ModuleKind.NodeNext,
    lib: ["lib.es2022.d.ts"],
    types: ["node"],
    typeRoots: [join(import.meta.dirname, "../../node_modules/@types")],
    paths: Object.fromEntries(Object.entries(entries).map(([name, path]) => [name, [path]])),
  });
  const host = ts.createCompilerHost({});
  const errors = ts.getPreEmitDiagnostics(program, program.getSourceFile(file));
  return { program, errors: errors.map((error) => ts.formatDiagnostic(error, host)) };
}

// Which way a value goes: a program reads it, or gives it. A type that is only named may be used in either way.
const REVERSED = { read: "given", given: "read", named: "named" };

/**
 * What a program could use in the `released` declarations and cannot in `today`'s. Plain assignability will not do:
 * it misses a lost optional member, and refuses a new event.
 */
export function brokenTypes(program, released, today) {
  const checker = program.getTypeChecker();
  const compared = new Map();
  const show = (type) => checker.typeToString(type);
  const isOptional = (symbol) => Boolean(symbol.flags & ts.SymbolFlags.Optional);
  const isObject = (type) => Boolean(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection));
  const casesOf = (type) => (type.isUnion() ? type.types : [type]);
  const isForeign = ({ symbol }) =>
    symbol?.flags & (ts.SymbolFlags.Interface | ts.SymbolFlags.Class) &&
    symbol.declarations.some(
      (node) =>
        program.isSourceFileDefaultLibrary(node.getSourceFile()) ||
        program.isSourceFileFromExternalLibrary(node.getSourceFile()),
    );

  /** Each problem starts with its path below these types. */
  function compare(was, now, flow) {
    if (was === now || was.flags & ts.TypeFlags.Instantiable) return [];
    const key = `${was.id} ${now.id} ${flow}`;
    if (!compared.has(key)) {
      // A type that refers to itself finds this entry.
      compared.set(key, []);
      const lost = casesOf(was).flatMap((one) => compareCase(one, now, flow));
      compared.set(key, [...lost, ...(flow === "read" ? widenings(was, now) : [])]);
    }
    return compared.get(key);
  }

  /** A reader must expect new events and new names, but not `undefined`, `null` or a number where there was text. */
  function widenings(was, now) {
    const kindOf = (type) => (isObject(type) ? "object" : show(checker.getBaseTypeOfLiteralType(type)));
    if (was.flags & (ts.TypeFlags.Unknown | ts.TypeFlags.Any | ts.TypeFlags.Void)) return [];
    const kinds = casesOf(was).map(kindOf);
    return casesOf(now).flatMap((one) => (kinds.includes(kindOf(one)) ? [] : [` may now be ${show(one)}`]));
  }

  function compareCase(was, now, flow) {
    if (was.flags & (ts.TypeFlags.Instantiable | ts.TypeFlags.Void)) return [];
    if (!isObject(was)) return checker.isTypeAssignableTo(was, now) ? [] : [` can no longer be ${show(was)}`];
    const tag = tagOf(was);
    const candidates = casesOf(now).filter((one) => isObject(one) && (!tag || hasTag(one, tag)));
    const [closest] = candidates.map((one) => compareObjects(was, one, flow)).sort((a, b) => a.length - b.length);
    if (!tag) return closest ?? [` can no longer be ${show(was)}`];
    return (closest ?? [" is gone"]).map((problem) => `{${tag.name}: ${show(tag.type)}}${problem}`);
  }

  /** The member that tells one case of a union from the others. */
  function tagOf(type) {
    const members = type
      .getProperties()
      .map((member) => ({ name: member.name, type: checker.getTypeOfSymbol(member) }));
    return members.find((member) => member.type.isStringLiteral());
  }

  function hasTag(type, tag) {
    const member = type.getProperty(tag.name);
    return member && checker.isTypeAssignableTo(tag.type, checker.getTypeOfSymbol(member));
  }

  const under = (path, problems) => problems.map((problem) => path + problem);

  function compareObjects(was, now, flow) {
    if (was === now) return [];
    if (isForeign(was) && was.symbol === now.symbol) {
      const inner = checker.getTypeArguments(now);
      return checker.getTypeArguments(was).flatMap((type, index) => compare(type, inner[index], flow));
    }
    if (isForeign(was)) {
      const fits = flow === "given" ? checker.isTypeAssignableTo(was, now) : checker.isTypeAssignableTo(now, was);
      return fits ? [] : [` is no longer ${show(was)}`];
    }
    const [entry, entryNow] = [was.getStringIndexType(), now.getStringIndexType()];
    const entries = entry ? under("[name]", entryNow ? compare(entry, entryNow, flow) : [" is gone"]) : [];
    const signatures = [ts.SignatureKind.Call, ts.SignatureKind.Construct].flatMap((kind) =>
      checker.getSignaturesOfType(was, kind).flatMap((signature) => {
        const found = checker.getSignaturesOfType(now, kind).map((one) => compareSignatures(signature, one, flow));
        return found.sort((a, b) => a.length - b.length)[0] ?? [" can no longer be called"];
      }),
    );
    return [...compareMembers(was, now, flow), ...entries, ...signatures];
  }

  function compareMembers(was, now, flow) {
    const members = new Map(now.getProperties().map((member) => [member.escapedName, member]));
    const problems = was.getProperties().flatMap((member) => {
      const kept = members.get(member.escapedName);
      members.delete(member.escapedName);
      if (!kept) return [`.${member.name} is gone`];
      if (isOptional(member) && !isOptional(kept)) return [`.${member.name} is now required`];
      return under(`.${member.name}`, compare(checker.getTypeOfSymbol(member), checker.getTypeOfSymbol(kept), flow));
    });
    const demanded = flow === "given" ? [...members.values()].filter((member) => !isOptional(member)) : [];
    return [...problems, ...demanded.map(({ name }) => `.${name} is new and required`)];
  }

  function compareSignatures(was, now, flow) {
    const parameters = was.parameters.flatMap((parameter, index) => {
      const kept = now.parameters[index];
      const problems =
        kept && compare(checker.getTypeOfSymbol(parameter), checker.getTypeOfSymbol(kept), REVERSED[flow]);
      return under(`(${parameter.name})`, problems ?? [" is gone"]);
    });
    const demanded = flow === "read" && now.minArgumentCount > was.minArgumentCount ? [" needs more arguments"] : [];
    return [...parameters, ...demanded, ...under("()", compare(was.getReturnType(), now.getReturnType(), flow))];
  }

  function exportsOf(file) {
    const symbols = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)));
    const resolved = (symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol);
    return new Map(symbols.map((symbol) => [symbol.name, resolved(symbol)]));
  }

  function compareExports(was, now) {
    if (!now) return [" is gone"];
    if (was.flags & ts.SymbolFlags.Value)
      return compare(checker.getTypeOfSymbol(was), checker.getTypeOfSymbol(now), "read");
    return compare(checker.getDeclaredTypeOfSymbol(was), checker.getDeclaredTypeOfSymbol(now), "named");
  }

  const problems = Object.entries(released).flatMap(([entry, file]) => {
    if (!today[entry]) return [`${entry} is gone`];
    const kept = exportsOf(today[entry]);
    return [...exportsOf(file)].flatMap(([name, symbol]) => under(name, compareExports(symbol, kept.get(name))));
  });
  // One loss is met on many paths. The shortest of those that end alike stands for them.
  const longestFirst = problems.sort((a, b) => b.length - a.length);
  return [...new Map(longestFirst.map((problem) => [/[.{]?[^.{]*$/.exec(problem)[0], problem])).values()];
}
