// A shop that serves its own requests, as tests/support/deployments.py describes.
// The arguments are the build's name, the database's URL and the schema.

import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";

import { PrismaPg } from "@prisma/adapter-pg";

import { PrismaClient } from "./client/index.js";

const SKUS = ["ink", "nib", "pen"];
const REGULARS = ["ada", "bo", "cy"];

const [build, connectionString, schema] = process.argv.slice(2);
const prisma = new PrismaClient({ adapter: new PrismaPg({ connectionString }, { schema }) });

async function stock() {
  for (const [model, data] of [
    [prisma.product, SKUS.map((sku) => ({ sku }))],
    [prisma.tag, SKUS.map((name) => ({ name }))],
    [prisma.customer, REGULARS.map((email) => ({ email }))],
  ]) {
    await model.createMany({ data, skipDuplicates: true });
  }
}

function visit(email, referrerId) {
  return prisma.customer.upsert({
    where: { email },
    create: { email, referrerId },
    update: { seenAt: new Date() },
  });
}

function buy(reference, customer, skus) {
  return prisma.order.create({
    data: {
      reference,
      customer: { connect: { id: customer.id } },
      items: { create: skus.map((sku) => ({ sku })) },
      tags: { connect: skus.map((name) => ({ name })) },
    },
  });
}

// Finds an order by its id, updates it, and follows each of its links.
async function packOneOfAnyBuild() {
  const orders = await prisma.order.findMany({
    where: {
      OR: [{ status: "OPEN" }, { status: { not: "OPEN", in: ["OPEN", "PACKED"] } }],
      history: { has: "OPEN" },
      customer: { email: { in: REGULARS } },
    },
    select: { id: true, _count: { select: { items: true } } },
  });
  const { id, _count } = orders[Math.floor(Math.random() * orders.length)];
  const order = await prisma.order.update({
    where: { id },
    data: { status: "PACKED", history: { push: "PACKED" } },
    include: { customer: true, tags: true, items: { include: { product: true } } },
  });
  assert.deepEqual([order.status, order.history.at(-1)], ["PACKED", "PACKED"]);
  assert.equal(_count.items, 2);
  assert(REGULARS.includes(order.customer.email));
  assert.deepEqual(
    order.items.map((item) => item.product.sku).sort(),
    order.tags.map((tag) => tag.name).sort(),
  );
}

async function serveRound(round) {
  const name = `${build}-${round}`;
  const skus = SKUS.filter((_, index) => index !== Math.floor(round / 2) % SKUS.length);
  const regular = await visit(REGULARS[round % REGULARS.length]);
  const guest = await visit(name, regular.id);
  const cancelled = await buy(`${name}-cancelled`, guest, skus);
  await buy(name, regular, skus);
  await packOneOfAnyBuild();
  const item = { orderId: cancelled.id, sku: skus[0] };
  await prisma.item.upsert({ where: { orderId_sku: item }, create: item, update: { sku: skus[0] } });
  await prisma.customer.delete({ where: { id: guest.id } });
  return [name, regular.email, skus];
}

await stock();
process.stdin.resume();
for (let round = 0; !process.stdin.readableEnded; round++) {
  console.log(JSON.stringify(await serveRound(round)));
  await setTimeout(100);
}
await prisma.$disconnect();
