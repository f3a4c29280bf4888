// Inserts what each JavaScript recipe makes, through the engine's usual driver.
// usage: node insert.mjs < {"engine", "login", "inserts": [[table, code], …]}

import { readFileSync } from "node:fs";

import * as idmill from "idmill";
import mysql from "mysql2/promise";
import { nanoid } from "nanoid";
import sqlite from "node-sqlite3-wasm";
import pg from "pg";
import { ulid, ulidToUUID } from "ulid";
import { parse, v7 } from "uuid";

const scope = { idmill, nanoid, parse, ulid, ulidToUUID, v7 };
const { engine, login, inserts } = JSON.parse(readFileSync(0, "utf8"));
const { place, name: database, user, password, port } = login;

async function connect() {
  if (engine === "sqlite") {
    const file = new sqlite.Database(login.path);
    return { query: (sql, values) => file.run(sql, values), end: () => file.close() };
  }
  if (engine === "postgresql") {
    const client = new pg.Client({ host: place, port, database, user, password });
    await client.connect();
    return client;
  }
  return mysql.createConnection({ socketPath: place, database, user, password });
}

const client = await connect();
for (const [table, code] of inserts) {
  const value = new Function(...Object.keys(scope), `return ${code}`)(...Object.values(scope));
  const marker = engine === "postgresql" ? "$1" : "?";
  await client.query(`INSERT INTO ${table} VALUES (${marker})`, [value]);
}
await client.end();
