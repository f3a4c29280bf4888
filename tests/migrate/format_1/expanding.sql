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
    part integer
)
PARTITION BY LIST (part);
CREATE TABLE public.items_all (
    order_id integer NOT NULL,
    name text,
    part integer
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
INSERT INTO public.idmill_migrate_orders VALUES (1, '{"id": "uid", "key": "id", "kind": "v7", "links": [{"twin": "order_uid", "type": "integer", "table": {"name": "items", "schema": "public"}, "column": "order_id", "timing": "immediate", "enforced": false, "expanded": false, "not_null": true}], "owner": "shop", "stage": "expanding", "parent": {"name": "orders", "schema": "public"}, "adopted": false, "map_made": false, "key_moved": false, "time_zone": "", "created_at": "created_at", "search_path": "pg_catalog, public, pg_temp", "uuid_writes": false, "guard_triggers": true, "key_constraint": "orders_pkey", "id_was_not_null": false, "unfinished_keys": []}');
INSERT INTO public.items_all VALUES (1, 'a', NULL);
INSERT INTO public.items_all VALUES (2, 'b', NULL);
INSERT INTO public.items_all VALUES (3, 'c', NULL);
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
CREATE TRIGGER touch BEFORE UPDATE ON public.orders FOR EACH ROW EXECUTE FUNCTION public.touch();
CREATE TRIGGER "~idmill 1 uid" BEFORE INSERT OR UPDATE ON public.orders FOR EACH ROW WHEN (((COALESCE(current_setting('idmill.backfill'::text, true), ''::text) = ''::text) AND (num_nulls(new.uid, new.created_at) >= 0))) EXECUTE FUNCTION public.idmill_migrate_orders_mint();
ALTER TABLE public.items
    ADD CONSTRAINT items_order_id_fkey FOREIGN KEY (order_id) REFERENCES public.orders(id) ON DELETE CASCADE;
REVOKE ALL ON FUNCTION public.idmill_migrate_orders_mint() FROM PUBLIC;
