// SPDX-License-Identifier: Apache-2.0
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFile, mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));

export type Lab = Awaited<ReturnType<typeof startLab>>;

type LabRecord = { url: string; token: string; pids: Record<string, number> };

/** Runs `boardyard up` on an empty data folder, and waits for the link that it prints. */
export async function startLab() {
  const folder = await mkdtemp(join(tmpdir(), "boardyard-browser-"));
  const home = join(folder, "home");
  const firmware = join(folder, "firmware");
  execFileSync(here("../../../.venv/bin/python"), [
    here("../../harness/quick_firmware.py"),
    firmware,
  ]);
  // Tests must never reach the lab, the database or the inventory that their developer works with.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^BOARDYARD_(?!CACHE$|DEBIAN_)/.test(name),
  );
  const packages = await installExperiments(folder);
  const lab = spawn(here("../../../.venv/bin/boardyard"), ["up"], {
    env: {
      ...Object.fromEntries(inherited),
      BOARDYARD_HOME: home,
      BOARDYARD_FIRMWARE: firmware,
      PYTHONPATH: [packages, here("../../lab/outside_package")].join(delimiter),
    },
    stdio: ["ignore", "pipe", "pipe"],
  });
  const interrupt = () => lab.kill("SIGINT");
  process.once("exit", interrupt);
  const ended = once(lab, "exit");

  let output = "";
  const link = await new Promise<string>((resolve, reject) => {
    const hear = (chunk: Buffer) => {
      output += chunk;
      const printed = /(http\S+\/sign-in#\S+)\s/.exec(output)?.[1];
      if (printed) resolve(printed);
    };
    lab.stdout.on("data", hear);
    lab.stderr.on("data", hear);
    ended.then(() => reject(new Error(`boardyard up ended:\n${output}`)), reject);
  });

  const record = async (): Promise<LabRecord> =>
    JSON.parse(await readFile(join(home, "lab.json"), "utf8"));
  const { url, token } = await record();
  /** The lab's supervisor starts it again. */
  async function killApi() {
    const { api } = (await record()).pids;
    if (!api) throw new Error("lab.json names no API process.");
    process.kill(api, "SIGKILL");
  }
  const edit = (module: string, source: string) =>
    writeFile(join(packages, `${module}.py`), source);
  return {
    link,
    url,
    token,
    /** The one source file of the image `quick`, which builds in a second. */
    quickSource: join(firmware, "quick/main.c"),
    killApi,
    /** Until the function that this returns is called. */
    async keepApiAway() {
      const resume = () => lab.kill("SIGCONT");
      process.once("exit", resume);
      lab.kill("SIGSTOP");
      await killApi();
      return resume;
    },
    edit,
    /** A package of one module, from its entry point as in `pack = my_module:Pack`. */
    async install(entryPoint: string, source: string) {
      const [, module = ""] = entryPoint.split(/ = |:/);
      await edit(module, source);
      await describePackage(packages, module, [entryPoint]);
    },
    async stop() {
      lab.kill("SIGCONT");
      interrupt();
      await ended;
      await rm(folder, { recursive: true, force: true });
    },
  };
}

/** Lays some experiments out as pip would install a user's package. */
async function installExperiments(folder: string): Promise<string> {
  const packages = join(folder, "packages");
  await describePackage(packages, "word_count", [
    "word-count = word_count:WordCount",
    "yardstick = yardstick:Yardstick",
    "race = race:Race",
    "stencil = stencil:Stencil",
  ]);
  for (const file of ["word_count.py", "yardstick.py", "race.py", "stencil.py"])
    await copyFile(here(file), join(packages, file));
  await copyFile(here("../../harness/templates.py"), join(packages, "templates.py"));
  return packages;
}

async function describePackage(packages: string, name: string, entryPoints: string[]) {
  const metadata = join(packages, `${name}-1.0.dist-info`);
  await mkdir(metadata, { recursive: true });
  const about = `Metadata-Version: 2.1\nName: ${name.replaceAll("_", "-")}\nVersion: 1.0\n`;
  await writeFile(join(metadata, "METADATA"), about);
  const points = ["[boardyard.experiments]", ...entryPoints, ""].join("\n");
  await writeFile(join(metadata, "entry_points.txt"), points);
}
