-- MySQL dump
USE `shop`;
CREATE TABLE `orders` (`uid` binary(16), note text, KEY k (note), PRIMARY KEY (`uid`));
/* rows */ INSERT INTO `orders` VALUES (0x0193a5c27e107abc9def0123456789ab,'a\'b'),(_binary 'abcdefghijklmnop',NULL);
CREATE FUNCTION f() AS $$
  INSERT INTO log (id) SELECT 1;
$$;
COPY public.items (id, order_id) FROM stdin;
1	\N
\.
