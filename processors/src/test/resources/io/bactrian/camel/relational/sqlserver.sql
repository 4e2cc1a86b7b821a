-- The parts of SQL Server's catalog and change data capture that Debezium and Bactrian read, over H2's own catalog.
create schema dbo;
create schema sys;
create schema cdc;

create table sys.databases as select current_catalog name, 1 is_cdc_enabled, 0 snapshot_isolation_state;
create table sys.schemas as select 1 schema_id, 'dbo' name;
create table sys.dm_cdc_log_scan_sessions as select 1 session_id, 0 tran_count, 0 error_count, localtimestamp end_time;
create table sys.types (user_type_id varchar, name varchar) as values
    ('INTEGER', 'int'), ('BIGINT', 'bigint'), ('BOOLEAN', 'bit'), ('NUMERIC', 'numeric'), ('REAL', 'real'),
    ('DOUBLE PRECISION', 'float'), ('CHARACTER', 'char'), ('CHARACTER VARYING', 'varchar'), ('BINARY VARYING', 'varbinary'),
    ('DATE', 'date'), ('TIME', 'time'), ('TIMESTAMP', 'datetime2'), ('GEOMETRY', 'geometry'),
    ('CHARACTER LARGE OBJECT', 'text');

create view sys.tables as
    select table_name name, ora_hash(table_name, 99999999) object_id, 1 schema_id, 0 is_ms_shipped
    from INFORMATION_SCHEMA.tables where table_schema = 'dbo';
create view sys.columns as
    select ora_hash(table_name, 99999999) object_id, column_name name, ordinal_position column_id,
        data_type system_type_id, data_type user_type_id,
        case when character_maximum_length > 8000 then -1 else character_maximum_length end max_length, numeric_precision precision,
        coalesce(numeric_scale, datetime_precision) scale, is_nullable = 'YES' is_nullable, is_generated = 'ALWAYS' is_computed
    from INFORMATION_SCHEMA.columns where table_schema = 'dbo';
create view sys.indexes as
    select ora_hash(table_name, 99999999) object_id, index_name name, index_name index_id, 1 is_unique, 1 is_primary_key,
        0 has_filter, 0 is_disabled
    from INFORMATION_SCHEMA.indexes where table_schema = 'dbo' and index_type_name = 'PRIMARY KEY';
create view sys.index_columns as
    select c.object_id, k.index_name index_id, c.column_id, k.ordinal_position key_ordinal
    from INFORMATION_SCHEMA.index_columns k
    join sys.columns c on c.object_id = ora_hash(k.table_name, 99999999) and c.name = k.column_name;
create table sys.triggers (parent_id bigint, name varchar, is_disabled int);
create table sys.switched (object_id bigint);
create view sys.partitions as
    select object_id, 1 index_id, (select count(*) from sys.switched w where w.object_id = t.object_id) hobt_id from sys.tables t;

create table cdc.change_tables (object_id int, source_object_id bigint, source_name varchar, capture_instance varchar,
    start_lsn binary(10), create_date timestamp(9), partition_switch boolean);
create table cdc.captured_columns (object_id int, column_name varchar, column_id int);
create table cdc.lsn_time_mapping (start_lsn binary(10), tran_end_time timestamp, tran_id varbinary(10));

create alias sys.fn_cdc_increment_lsn for 'io.bactrian.camel.relational.SqlServerImitation.increment';
create alias has_perms_by_name for 'io.bactrian.camel.relational.SqlServerImitation.permits';
create alias quotename for 'java.util.regex.Pattern.quote';
