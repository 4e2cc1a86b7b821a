-- The parts of Db2's catalog and Capture tables that Debezium and Bactrian read, over H2's own catalog.
create schema shop;
create schema syscat;
create schema asncdc;

create view syscat.columns as
    select table_schema tabschema, table_name tabname, column_name colname, ordinal_position colno,
        case data_type when 'CHARACTER VARYING' then 'VARCHAR' when 'CHARACTER LARGE OBJECT' then 'CLOB' else data_type end typename,
        least(coalesce(character_maximum_length, numeric_precision), 32672) length, coalesce(numeric_scale, datetime_precision) scale,
        left(is_nullable, 1) nulls, 1208 codepage
    from information_schema.columns where table_schema in ('SHOP', 'ASNCDC');
create view syscat.tables as
    select tabschema, tabname, 'T' type, count(*) colcount, timestamp '2020-01-01 00:00:00' create_time, 2 tbspaceid,
        ora_hash(tabname, 30000) tableid
    from syscat.columns group by tabschema, tabname;
create view syscat.indexes as
    select table_schema tabschema, table_name tabname, index_schema indschema, index_name indname, 'P' uniquerule
    from information_schema.indexes where index_type_name = 'PRIMARY KEY';
create view syscat.indexcoluse as
    select index_schema indschema, index_name indname, column_name colname, ordinal_position colseq, 'A' colorder
    from information_schema.index_columns;

create table asncdc.ibmsnap_register (source_owner varchar, source_table varchar, global_record char default 'N',
    cd_owner varchar, cd_table varchar, cd_old_synchpoint varbinary(16), cd_new_synchpoint varbinary(16),
    synchpoint varbinary(16), synchtime timestamp, chg_upd_to_del_ins char default 'Y', state char default 'A');
insert into asncdc.ibmsnap_register (source_owner, source_table, global_record) values ('', '', 'Y');
create table syscat.triggers (tabschema varchar, tabname varchar, trigname varchar);
