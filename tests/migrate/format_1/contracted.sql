SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
CREATE FUNCTION public.touch() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN NEW.touched := NEW.touched + 1; RETURN NEW; END $$;
CREATE TABLE public.idmill_migrate_orders (
    format integer NOT NULL,
    state jsonb NOT NULL
);
COMMENT ON TABLE public.idmill_migrate_orders IS 'Where idmill db migrate stands. Do not edit.';
CREATE TABLE public.items (
    name text,
    part integer,
    order_uid uuid NOT NULL
)
PARTITION BY LIST (part);
CREATE TABLE public.items_all (
    name text,
    part integer,
    order_uid uuid NOT NULL
);
CREATE TABLE public.orders (
    name text,
    touched integer DEFAULT 0,
    created_at timestamp with time zone DEFAULT '2020-01-01 00:00:00+00'::timestamp with time zone,
    uid uuid DEFAULT (((lpad(to_hex((floor((EXTRACT(epoch FROM clock_timestamp()) * (1000)::numeric)))::bigint), 12, '0'::text) || '7'::text) || substr((gen_random_uuid())::text, 16)))::uuid NOT NULL
);
CREATE TABLE public.orders_id_map (
    id integer NOT NULL,
    uid uuid NOT NULL
);
ALTER TABLE ONLY public.items ATTACH PARTITION public.items_all DEFAULT;
INSERT INTO public.idmill_migrate_orders VALUES (1, '{"id": "uid", "key": "id", "kind": "v7", "links": [{"twin": "order_uid", "type": "integer", "table": {"name": "items", "schema": "public"}, "column": "order_id", "timing": "immediate", "enforced": true, "expanded": true, "not_null": true}], "owner": "shop", "stage": "contracted", "parent": {"name": "orders", "schema": "public"}, "adopted": false, "map_made": true, "key_moved": true, "time_zone": "", "created_at": "created_at", "search_path": "pg_catalog, public, pg_temp", "uuid_writes": true, "guard_triggers": true, "key_constraint": "orders_pkey", "id_was_not_null": false, "unfinished_keys": []}');
INSERT INTO public.items_all VALUES ('a', NULL, '016f5e66-e800-7d1c-8f74-9fe75938618b');
INSERT INTO public.items_all VALUES ('b', NULL, '016f5e66-e800-7841-aafd-6e5279ea2279');
INSERT INTO public.items_all VALUES ('c', NULL, '016f5e66-e800-7736-86ec-05381630de90');
INSERT INTO public.orders VALUES ('a', 0, '2020-01-01 00:00:00+00', '016f5e66-e800-7d1c-8f74-9fe75938618b');
INSERT INTO public.orders VALUES ('b', 0, '2020-01-01 00:00:00+00', '016f5e66-e800-7841-aafd-6e5279ea2279');
INSERT INTO public.orders VALUES ('c', 0, '2020-01-01 00:00:00+00', '016f5e66-e800-7736-86ec-05381630de90');
INSERT INTO public.orders_id_map VALUES (1, '016f5e66-e800-7d1c-8f74-9fe75938618b');
INSERT INTO public.orders_id_map VALUES (2, '016f5e66-e800-7841-aafd-6e5279ea2279');
INSERT INTO public.orders_id_map VALUES (3, '016f5e66-e800-7736-86ec-05381630de90');
ALTER TABLE ONLY public.idmill_migrate_orders
    ADD CONSTRAINT idmill_migrate_orders_pkey PRIMARY KEY (format);
ALTER TABLE ONLY public.orders_id_map
    ADD CONSTRAINT orders_id_map_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.orders
    ADD CONSTRAINT orders_pkey PRIMARY KEY (uid);
CREATE INDEX items_order_id_name_idx ON ONLY public.items USING btree (order_uid, name);
CREATE INDEX items_all_order_id_name_idx ON public.items_all USING btree (order_uid, name);
ALTER INDEX public.items_order_id_name_idx ATTACH PARTITION public.items_all_order_id_name_idx;
CREATE TRIGGER touch BEFORE UPDATE ON public.orders FOR EACH ROW EXECUTE FUNCTION public.touch();
ALTER TABLE public.items
    ADD CONSTRAINT items_order_id_fkey FOREIGN KEY (order_uid) REFERENCES public.orders(uid) ON DELETE CASCADE;
