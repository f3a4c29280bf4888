-- Two tables for scripts/test-sqlserver to audit: one with idmill's keys, and one with random keys.

SET NOCOUNT ON;

CREATE TABLE ordered (id uniqueidentifier NOT NULL DEFAULT idmill.uuid7() PRIMARY KEY, batch int);
CREATE TABLE scattered (id uniqueidentifier NOT NULL DEFAULT NEWID() PRIMARY KEY, batch int);

DECLARE @batch int = 0;
WHILE @batch < 20
BEGIN
  INSERT INTO ordered (batch) SELECT TOP (100) @batch FROM sys.all_objects;
  INSERT INTO scattered (batch) SELECT TOP (100) @batch FROM sys.all_objects;
  WAITFOR DELAY '00:00:00.050';
  SET @batch += 1;
END;

IF EXISTS (SELECT 1 FROM (SELECT batch, LAG(batch) OVER (ORDER BY id) AS earlier FROM ordered) AS pairs
           WHERE earlier > batch)
  THROW 50000, 'a later key sorts before an earlier one', 1;
