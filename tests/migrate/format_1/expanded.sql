SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
CREATE FUNCTION public.idmill_migrate_orders_mint() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
BEGIN
  IF TG_OP = 'UPDATE' AND OLD."uid" IS NOT NULL THEN
    IF NEW."uid" IS NULL THEN
      NEW."uid" := OLD."uid";
    ELSIF true AND NEW."uid" <> OLD."uid" THEN
      RAISE integrity_constraint_violation USING MESSAGE = 'public.orders.uid cannot change while rows without a foreign key refer to it';
    END IF;
  ELSIF NEW."uid" IS NULL THEN
    NEW."uid" := (lpad(to_hex(floor(extract(epoch FROM CASE WHEN extract(epoch FROM NEW."created_at") BETWEEN 0 AND 281474976710.655999 THEN NEW."created_at" ELSE clock_timestamp() END) * 1000)::bigint), 12, '0') || '7' || substr(gen_random_uuid()::text, 16))::uuid;
  END IF;
  RETURN NEW;
END
$$;
CREATE FUNCTION public.idmill_migrate_orders_relink() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'public', 'pg_temp'
    AS $$
#variable_conflict use_variable
DECLARE
  heir_key bigint;
  heir_id uuid;
BEGIN
  -- A parent that was replaced by a row with one of its two keys hands its children over.
  IF TG_OP = 'DELETE' AND false THEN
    SELECT p."id", p."uid" INTO heir_key, heir_id FROM "public"."orders" p WHERE p."uid" = OLD."uid";
  END IF;
  IF heir_key IS NULL THEN
    SELECT p."id", p."uid" INTO heir_key, heir_id FROM "public"."orders" p WHERE p."id" = OLD."id";
  END IF;
  IF heir_key <> OLD."id" OR heir_id <> OLD."uid" THEN
    UPDATE "public"."items" c SET "order_id" = heir_key, "order_uid" = heir_id
    WHERE c."order_id" = OLD."id" AND c."order_uid" = OLD."uid";
  END IF;
  RETURN NULL;
END
$$;
CREATE FUNCTION public.idmill_migrate_orders_settle_67d428d347a3() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'public', 'pg_temp'
    AS $$
#variable_conflict use_variable
DECLARE
  last_chance boolean := TG_ARGV[0] = 'last';
  parent_key bigint;
  parent_id uuid;
BEGIN
  -- A row that has changed since is settled by its later version.
  IF NOT EXISTS (SELECT FROM "public"."items" c WHERE c.tableoid = TG_RELID AND c.ctid = NEW.ctid) THEN
    RETURN NULL;
  END IF;
  SELECT p."uid" INTO parent_id FROM "public"."orders" p WHERE p."id" = NEW."order_id";
  IF NEW."order_uid" IS NULL AND parent_id IS NOT NULL THEN
    UPDATE "public"."items" c SET "order_uid" = parent_id WHERE c.tableoid = TG_RELID AND c.ctid = NEW.ctid;
  END IF;
  IF NEW."order_uid" IS NULL OR NEW."order_uid" = parent_id THEN
    RETURN NULL;
  END IF;
  SELECT p."id" INTO parent_key FROM "public"."orders" p WHERE p."uid" = NEW."order_uid";
  IF NEW."order_id" IS NULL OR NEW."order_id" = (-1 - (uuid_hash_extended(NEW."order_uid", 0) & 2147483647)) THEN
    IF parent_key IS NOT NULL THEN
      UPDATE "public"."items" c SET "order_id" = parent_key WHERE c.tableoid = TG_RELID AND c.ctid = NEW.ctid;
    END IF;
    IF last_chance AND NOT FOUND THEN
      RAISE foreign_key_violation USING MESSAGE = 'public.items.order_uid refers to no row of public.orders', DETAIL = format('It is %s.', NEW."order_uid");
    END IF;
  ELSIF last_chance AND (parent_key IS NOT NULL OR parent_id IS NOT NULL) THEN
    RAISE foreign_key_violation USING MESSAGE = 'public.items.order_id and order_uid refer to different rows of public.orders', DETAIL = format('They are %s and %s.', NEW."order_id", NEW."order_uid");
  END IF;
  RETURN NULL;
END
$$;
CREATE FUNCTION public.idmill_migrate_orders_sync_67d428d347a3() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'pg_catalog', 'pg_temp'
    AS $$
#variable_conflict use_variable
DECLARE
  parent_id uuid;
BEGIN
  -- Of a pair that an UPDATE half changes, the changed half counts.
  IF TG_OP = 'UPDATE' THEN
    IF NEW."order_id" IS DISTINCT FROM OLD."order_id" THEN
      NEW."order_uid" := nullif(NEW."order_uid", OLD."order_uid");
    ELSIF NEW."order_uid" IS NOT DISTINCT FROM OLD."order_uid" OR (NEW."order_uid" IS NULL AND NOT false) THEN
      -- Until UUIDs may be written, a NULL twin is a row read before its backfill and saved whole.
      NEW."order_uid" := coalesce(OLD."order_uid", (SELECT p."uid" FROM "public"."orders" p WHERE p."id" = NEW."order_id"));
      RETURN NEW;
    ELSIF NOT EXISTS (SELECT FROM "public"."orders" p WHERE p."id" = NEW."order_id" AND p."uid" = NEW."order_uid") THEN
      NEW."order_id" := NULL;
    END IF;
  END IF;
  IF NEW."order_id" IS NOT NULL AND NEW."order_id" IS DISTINCT FROM (-1 - (uuid_hash_extended(NEW."order_uid", 0) & 2147483647)) THEN
    SELECT p."uid" INTO parent_id FROM "public"."orders" p WHERE p."id" = NEW."order_id" FOR KEY SHARE;
    IF FOUND THEN
      IF NEW."order_uid" IS NOT NULL AND NEW."order_uid" IS DISTINCT FROM parent_id THEN
        RAISE foreign_key_violation USING MESSAGE = 'public.items.order_id and order_uid refer to different rows of public.orders', DETAIL = format('They are %s and %s.', NEW."order_id", NEW."order_uid");
      END IF;
      NEW."order_uid" := parent_id;
      RETURN NEW;
    END IF;
  ELSIF NEW."order_uid" IS NOT NULL THEN
    SELECT p."id" INTO NEW."order_id" FROM "public"."orders" p WHERE p."uid" = NEW."order_uid" FOR KEY SHARE;
    IF FOUND THEN
      RETURN NEW;
    END IF;
    NEW."order_id" := (-1 - (uuid_hash_extended(NEW."order_uid", 0) & 2147483647));
  ELSE
    RETURN NEW;
  END IF;
  -- The parent may yet arrive. This turns on the AFTER triggers for the rest of the transaction.
  PERFORM set_config('idmill.unsettled', 'on', true);
  RETURN NEW;
END
$$;
CREATE FUNCTION public.touch() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN NEW.touched := NEW.touched + 1; RETURN NEW; END $$;
CREATE TABLE public.idmill_migrate_orders (
    format integer NOT NULL,
    state jsonb NOT NULL
);
COMMENT ON TABLE public.idmill_migrate_orders IS 'Where idmill db migrate stands. Do not edit.';
CREATE TABLE public.items (
    order_id integer NOT NULL,
    name text,
    part integer,
    order_uid uuid
)
PARTITION BY LIST (part);
CREATE TABLE public.items_all (
    order_id integer NOT NULL,
    name text,
    part integer,
    order_uid uuid
);
CREATE TABLE public.orders (
    id integer NOT NULL,
    name text,
    touched integer DEFAULT 0,
    created_at timestamp with time zone DEFAULT '2020-01-01 00:00:00+00'::timestamp with time zone,
    uid uuid
);
CREATE SEQUENCE public.orders_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.orders_id_seq OWNED BY public.orders.id;
ALTER TABLE ONLY public.items ATTACH PARTITION public.items_all DEFAULT;
ALTER TABLE ONLY public.orders ALTER COLUMN id SET DEFAULT nextval('public.orders_id_seq'::regclass);
INSERT INTO public.idmill_migrate_orders VALUES (1, '{"id": "uid", "key": "id", "kind": "v7", "links": [{"twin": "order_uid", "type": "integer", "table": {"name": "items", "schema": "public"}, "column": "order_id", "timing": "immediate", "enforced": false, "expanded": true, "not_null": true}], "owner": "shop", "stage": "expanded", "parent": {"name": "orders", "schema": "public"}, "adopted": false, "map_made": false, "key_moved": false, "time_zone": "", "created_at": "created_at", "search_path": "pg_catalog, public, pg_temp", "uuid_writes": false, "guard_triggers": true, "key_constraint": "orders_pkey", "id_was_not_null": false, "unfinished_keys": []}');
INSERT INTO public.items_all VALUES (1, 'a', NULL, NULL);
INSERT INTO public.items_all VALUES (2, 'b', NULL, NULL);
INSERT INTO public.items_all VALUES (3, 'c', NULL, NULL);
INSERT INTO public.orders VALUES (1, 'a', 0, '2020-01-01 00:00:00+00', NULL);
INSERT INTO public.orders VALUES (2, 'b', 0, '2020-01-01 00:00:00+00', NULL);
INSERT INTO public.orders VALUES (3, 'c', 0, '2020-01-01 00:00:00+00', NULL);
SELECT pg_catalog.setval('public.orders_id_seq', 3, true);
ALTER TABLE ONLY public.idmill_migrate_orders
    ADD CONSTRAINT idmill_migrate_orders_pkey PRIMARY KEY (format);
ALTER TABLE ONLY public.orders
    ADD CONSTRAINT orders_pkey PRIMARY KEY (id);
CREATE INDEX items_order_id_name_idx ON ONLY public.items USING btree (order_id, name);
CREATE INDEX items_all_order_id_name_idx ON public.items_all USING btree (order_id, name);
ALTER INDEX public.items_order_id_name_idx ATTACH PARTITION public.items_all_order_id_name_idx;
CREATE CONSTRAINT TRIGGER "IDMILL 1 uid" AFTER DELETE OR UPDATE OF id ON public.orders NOT DEFERRABLE INITIALLY IMMEDIATE FOR EACH ROW EXECUTE FUNCTION public.idmill_migrate_orders_relink();
CREATE CONSTRAINT TRIGGER "IDMILL 2 order_uid" AFTER INSERT OR UPDATE ON public.items NOT DEFERRABLE INITIALLY IMMEDIATE FOR EACH ROW WHEN (((current_setting('idmill.unsettled'::text, true) = 'on'::text) AND (num_nonnulls(new.order_id, new.order_uid) > 0))) EXECUTE FUNCTION public.idmill_migrate_orders_settle_67d428d347a3('last');
CREATE TRIGGER touch BEFORE UPDATE ON public.orders FOR EACH ROW EXECUTE FUNCTION public.touch();
CREATE TRIGGER "~idmill 1 uid" BEFORE INSERT OR UPDATE ON public.orders FOR EACH ROW WHEN (((COALESCE(current_setting('idmill.backfill'::text, true), ''::text) = ''::text) AND (num_nulls(new.uid, new.created_at) >= 0))) EXECUTE FUNCTION public.idmill_migrate_orders_mint();
CREATE TRIGGER "~idmill 2 order_uid" BEFORE INSERT OR UPDATE ON public.items FOR EACH ROW WHEN (((COALESCE(current_setting('idmill.backfill'::text, true), ''::text) = ''::text) AND (num_nonnulls(new.order_id, new.order_uid) > 0))) EXECUTE FUNCTION public.idmill_migrate_orders_sync_67d428d347a3();
CREATE CONSTRAINT TRIGGER "~idmill 3 order_uid" AFTER INSERT OR UPDATE ON public.items DEFERRABLE INITIALLY DEFERRED FOR EACH ROW WHEN (((current_setting('idmill.unsettled'::text, true) = 'on'::text) AND (num_nonnulls(new.order_id, new.order_uid) > 0))) EXECUTE FUNCTION public.idmill_migrate_orders_settle_67d428d347a3('last');
ALTER TABLE public.items
    ADD CONSTRAINT items_order_id_fkey FOREIGN KEY (order_id) REFERENCES public.orders(id) ON DELETE CASCADE;
REVOKE ALL ON FUNCTION public.idmill_migrate_orders_mint() FROM PUBLIC;
REVOKE ALL ON FUNCTION public.idmill_migrate_orders_relink() FROM PUBLIC;
REVOKE ALL ON FUNCTION public.idmill_migrate_orders_settle_67d428d347a3() FROM PUBLIC;
REVOKE ALL ON FUNCTION public.idmill_migrate_orders_sync_67d428d347a3() FROM PUBLIC;
