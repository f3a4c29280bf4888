-- The tables of schema.prisma, in the form that Prisma Migrate gives them.

CREATE TYPE "Status" AS ENUM ('OPEN', 'PACKED');

CREATE TABLE "Customer" (
  "id" SERIAL PRIMARY KEY,
  "email" TEXT NOT NULL,
  "seenAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  "referrerId" INTEGER REFERENCES "Customer" ON DELETE SET NULL ON UPDATE CASCADE);
CREATE UNIQUE INDEX "Customer_email_key" ON "Customer" ("email");

CREATE TABLE "Order" (
  "id" SERIAL PRIMARY KEY,
  "reference" TEXT NOT NULL,
  "status" "Status" NOT NULL DEFAULT 'OPEN',
  "history" "Status"[] DEFAULT ARRAY['OPEN']::"Status"[],
  "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
  "customerId" INTEGER NOT NULL REFERENCES "Customer" ON DELETE CASCADE ON UPDATE CASCADE);
CREATE UNIQUE INDEX "Order_reference_key" ON "Order" ("reference");

CREATE TABLE "Product" ("sku" TEXT PRIMARY KEY);

CREATE TABLE "Item" (
  "id" SERIAL PRIMARY KEY,
  "orderId" INTEGER NOT NULL REFERENCES "Order" ON DELETE CASCADE ON UPDATE CASCADE,
  "sku" TEXT NOT NULL REFERENCES "Product" ON DELETE RESTRICT ON UPDATE CASCADE);
CREATE UNIQUE INDEX "Item_orderId_sku_key" ON "Item" ("orderId", "sku");

CREATE TABLE "Tag" ("id" SERIAL PRIMARY KEY, "name" TEXT NOT NULL);
CREATE UNIQUE INDEX "Tag_name_key" ON "Tag" ("name");

CREATE TABLE "_OrderToTag" (
  "A" INTEGER NOT NULL REFERENCES "Order" ON DELETE CASCADE ON UPDATE CASCADE,
  "B" INTEGER NOT NULL REFERENCES "Tag" ON DELETE CASCADE ON UPDATE CASCADE,
  CONSTRAINT "_OrderToTag_AB_pkey" PRIMARY KEY ("A", "B"));
CREATE INDEX "_OrderToTag_B_index" ON "_OrderToTag" ("B");
