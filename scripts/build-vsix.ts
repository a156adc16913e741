// Packs the extension with a built Waymark and this machine's native packages: build-vsix.ts [DIST] [FILE]
import { execFileSync } from "node:child_process";
import { createWriteStream, readdirSync } from "node:fs";
import { extname, join, relative, resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { build } from "esbuild";
import { ZipFile } from "yazl";
import own from "../package.json" with { type: "json" };
import contributed from "../vscode/manifest.json" with { type: "json" };

/** The command has these in its bundle, or does not use them. It loads the other dependencies from `node_modules`. */
const LIBRARY_DEPENDENCIES = ["zod", "@ai-sdk/provider", "@types/json-schema"];
const LIBRARY = /^extension\/dist\/(index\.js|testing\.js|lib-|types\/)/;

const root = resolve(import.meta.dirname, "..");
const target = `${process.platform}-${process.arch}`;
const dist = resolve(process.argv[2] ?? join(root, "dist"));
const file = resolve(process.argv[3] ?? join(root, `waymark-${own.version}-${target}.vsix`));
const manifest = { ...contributed, version: own.version, description: own.description, license: own.license };

async function extensionCode(): Promise<Buffer> {
  const { outputFiles } = await build({
    entryPoints: [join(root, "vscode/extension.ts")],
    bundle: true,
    platform: "node",
    target: "node20",
    external: ["vscode"],
    write: false,
  });
  return Buffer.concat(outputFiles.map(({ contents }) => contents));
}

/** The folders of the packages that the command loads, and of all that they need. */
function packageFolders(): string[] {
  const loaded = Object.keys(own.dependencies).filter((name) => !LIBRARY_DEPENDENCIES.includes(name));
  const selector = loaded.flatMap((name) => [`:root > [name="${name}"]`, `:root > [name="${name}"] *`]).join(",");
  const found = execFileSync("npm", ["query", selector], { cwd: root, encoding: "utf8" });
  return (JSON.parse(found) as { location: string }[]).map(({ location }) => location);
}

/** Each file below a folder, by its name in the extension. */
function filesIn(folder: string, as: string): [string, string][] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name))
    .map((path) => [join(as, relative(folder, path)), path]);
}

function packageManifest(): string {
  const { name, publisher, version, displayName, description, engines, extensionKind } = manifest;
  return `<?xml version="1.0" encoding="utf-8"?>
<PackageManifest Version="2.0.0" xmlns="http://schemas.microsoft.com/developer/vsx-schema/2011">
  <Metadata>
    <Identity Language="en-US" Id="${name}" Version="${version}" Publisher="${publisher}" TargetPlatform="${target}"/>
    <DisplayName>${displayName}</DisplayName>
    <Description xml:space="preserve">${description}</Description>
    <Properties>
      <Property Id="Microsoft.VisualStudio.Code.Engine" Value="${engines.vscode}"/>
      <Property Id="Microsoft.VisualStudio.Code.ExtensionKind" Value="${extensionKind}"/>
    </Properties>
  </Metadata>
  <Installation><InstallationTarget Id="Microsoft.VisualStudio.Code"/></Installation>
  <Dependencies/>
  <Assets>
    <Asset Type="Microsoft.VisualStudio.Code.Manifest" Path="extension/package.json" Addressable="true"/>
  </Assets>
</PackageManifest>
`;
}

function contentTypes(names: string[]): string {
  const extensions = [...new Set(names.map((name) => extname(name).toLowerCase()))].filter(Boolean);
  const types = extensions.map((one) => `<Default Extension="${one}" ContentType="application/octet-stream"/>`);
  return `<?xml version="1.0" encoding="utf-8"?>
<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">${types.join("")}</Types>
`;
}

const copied = new Map([
  ...filesIn(dist, "extension/dist").filter(([name]) => !LIBRARY.test(name)),
  ...packageFolders().flatMap((folder) => filesIn(join(root, folder), join("extension", folder))),
  ["extension/LICENSE.txt", join(root, "LICENSE")],
  ["extension/README.md", join(root, "vscode/README.md")],
  ["extension/icon.svg", join(root, "vscode/icon.svg")],
]);
const made = new Map<string, string | Buffer>([
  ["extension.vsixmanifest", packageManifest()],
  ["extension/package.json", JSON.stringify(manifest, null, 2)],
  ["extension/extension.cjs", await extensionCode()],
]);
made.set("[Content_Types].xml", contentTypes([...made.keys(), ...copied.keys()]));

const zip = new ZipFile();
for (const [name, content] of made) zip.addBuffer(Buffer.from(content), name);
for (const [name, path] of copied) zip.addFile(path, name);
zip.end();
await pipeline(zip.outputStream, createWriteStream(file));
console.log(`Install it with: code --install-extension ${relative(process.cwd(), file)}`);
