-- The parts of Oracle's data dictionary that Bactrian reads.
create table all_users as select 'SHOP' username, 'N' oracle_maintained;
create table all_tab_cols (owner varchar default 'SHOP', table_name varchar, column_name varchar, data_type varchar,
    char_length int, data_length int, data_precision int, data_scale int, nullable char default 'Y', default_length int,
    virtual_column varchar default 'NO', hidden_column varchar default 'NO', user_generated varchar default 'YES',
    column_id int generated always as identity);
create view all_tables as
    select distinct owner, table_name, 'N' temporary, 'NO' nested, 'N' secondary, 'NO' dropped, cast(null as varchar) iot_name,
        'NO' logging
    from all_tab_cols;
create view all_constraints as
    select owner, table_name, table_name constraint_name, 'P' constraint_type, 'ENABLED' status
    from all_tab_cols where column_name = 'ID';
create view all_cons_columns as select owner, table_name constraint_name, 'ID' column_name, 1 position from all_tables;
create table all_log_groups (owner varchar default 'SHOP', table_name varchar, log_group_type varchar default 'ALL COLUMN LOGGING');
create table all_tab_partitions (table_owner varchar, table_name varchar, logging varchar);
create table all_triggers (table_owner varchar, table_name varchar, trigger_name varchar, status varchar);
create view all_objects as
    select owner, table_name object_name, 'TABLE' object_type, min(column_id) object_id from all_tab_cols group by owner, table_name;
create schema shop;
create table user_tables (table_name varchar);
create table session_privs (privilege varchar) as values
    'LOGMINING', 'FLASHBACK ANY TABLE', 'SELECT ANY TABLE', 'SELECT ANY TRANSACTION', 'LOCK ANY TABLE', 'CREATE TABLE';
create table nls_database_parameters as select 'NLS_NCHAR_CHARACTERSET' parameter, 'AL16UTF16' value;

create table v$database (log_mode varchar, supplemental_log_data_min varchar, supplemental_log_data_all varchar,
    force_logging varchar, current_scn bigint, resetlogs_change# bigint) as values ('ARCHIVELOG', 'YES', 'NO', 'YES', 9000, 1);
create table v$log as select 500 first_change#;
create table v$archived_log as select 10 first_change#, 'A' status, 'log' name, 1 resetlogs_change#;
