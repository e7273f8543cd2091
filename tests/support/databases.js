// ClickHouse and DuckDB, in the Python environment that ./dev makes for them.

import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const FLEET_TOOLS = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'streamgauge/fleet');

/** A file of sql/, as in `sql('clickhouse/table')`. */
export const sql = (name) => readFileSync(new URL(`../../sql/${name}.sql`, import.meta.url), 'utf8');

/** Gives `{ rows, seconds }` for each statement. The database is kept in `cwd`. */
export const runSql = (engine, statements, cwd) =>
  JSON.parse(
    execFileSync(join(FLEET_TOOLS, 'bin/python'), [fileURLToPath(new URL('sql.py', import.meta.url)), engine], {
      cwd,
      input: JSON.stringify(statements),
      encoding: 'utf8',
      maxBuffer: 1e8,
    }),
  );
