-- Untested: ClickHouse parses this file, but it has never been run on a cluster.
-- The same table over shards and replicas. Run table.sql first, on every server: this takes its columns.
-- It needs ClickHouse Keeper, and the macros {cluster}, {shard} and {replica}.
CREATE TABLE IF NOT EXISTS streamgauge_shard ON CLUSTER '{cluster}' AS streamgauge_records
ENGINE = ReplicatedReplacingMergeTree('/clickhouse/tables/{shard}/streamgauge_shard', '{replica}')
PARTITION BY toDate(started_at)
ORDER BY (endpoint, started_at, id);

-- Insert into this one, and query it in place of streamgauge_records.
-- Sharding by id puts a copy beside its original, which is where copies are removed.
CREATE TABLE IF NOT EXISTS streamgauge_all ON CLUSTER '{cluster}' AS streamgauge_records
ENGINE = Distributed('{cluster}', currentDatabase(), streamgauge_shard, cityHash64(id));
