package io.bactrian.sources.internal.postgres;

import io.bactrian.sources.internal.capture.Finding;
import io.bactrian.sources.internal.capture.SourceTable;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * The publication that says which tables the log carries. It lists them one by one, since publishing a table without a
 * replica identity would make the application's own updates fail. One that Bactrian did not create is never changed.
 */
final class Publication {
    private static final String MARK = "Created by Bactrian, which keeps its list of tables.";

    private final PostgresConnection sql;
    private final PostgresConnector connector;
    private final String name;

    Publication(PostgresConnection sql, PostgresConnector connector) {
        this.sql = sql;
        this.connector = connector;
        this.name = connector.publication;
    }

    boolean exists() {
        return sql.test("select true from pg_publication where pubname = ?", name);
    }

    /** Whether Bactrian has created it, or will. */
    boolean isOurs() {
        return !sql.test(
                "select obj_description(oid, 'pg_publication') is distinct from ? from pg_publication where pubname = ?",
                MARK,
                name);
    }

    List<Finding> findings() {
        if (sql.test(
                "select not (pubinsert and pubupdate and pubdelete and pubtruncate) from pg_publication where pubname = ?",
                name)) {
            return List.of(
                    Finding.error(
                            "The publication " + name
                                    + " leaves out some operations, which would be lost unseen. Run ALTER PUBLICATION "
                                    + name
                                    + " SET (publish = 'insert, update, delete, truncate'). To leave some out on purpose, set skippedOperations."));
        } else if (exists()) {
            // Read as JSON, since these columns came with version 15.
            return sql.query(
                    "select prrelid::regclass::text from pg_publication_rel r join pg_publication p on p.oid = r.prpubid"
                            + " where pubname = ? and coalesce(to_jsonb(r) ->> 'prqual', to_jsonb(r) ->> 'prattrs') is not null",
                    row -> Finding.warning(
                            "The publication " + name + " filters the rows or columns of " + row.getString(1)
                                    + ", and the snapshot does not. Select the same with snapshotSelectStatementOverrides and columnIncludeList."),
                    name);
        } else if (connector
                .options()
                .given("publication.autocreate.mode")
                .filter("disabled"::equalsIgnoreCase)
                .isPresent()) {
            return List.of(Finding.error("The publication " + name + " does not exist on " + connector.place()
                    + ", and publicationAutocreateMode is disabled. Create it, or set publicationName."));
        } else if (!sql.test("select has_database_privilege(current_database(), 'CREATE')")) {
            return List.of(Finding.error("The user " + connector.user() + " may not create the publication " + name
                    + " on " + connector.place() + ". Run GRANT CREATE ON DATABASE "
                    + PostgresConnection.quote(connector.database())
                    + " TO " + PostgresConnection.quote(connector.user())
                    + ", or have its owner create a publication and set publicationName."));
        }
        return List.of();
    }

    /** The tables that it lists, by their oids, each with its quoted name. */
    Map<Long, String> tables() {
        Map<Long, String> tables = new HashMap<>();
        sql.query(
                        "select c.oid, n.nspname, c.relname from pg_publication_tables p join pg_namespace n on n.nspname = p.schemaname"
                                + " join pg_class c on c.relnamespace = n.oid and c.relname = p.tablename where p.pubname = ?",
                        row -> Map.entry(row.getLong(1), qualified(row.getString(2), row.getString(3))),
                        name)
                .forEach(table -> tables.put(table.getKey(), table.getValue()));
        return tables;
    }

    private static String qualified(String schema, String table) {
        return PostgresConnection.quote(schema) + "." + PostgresConnection.quote(table);
    }

    void set(List<SourceTable> wanted) {
        if (!exists()) {
            sql.execute(
                    "create publication " + name + " with (publish_via_partition_root = true); comment on publication "
                            + name + " is " + PostgresConnection.literal(MARK));
        } else if (!isOurs()) {
            return;
        }
        // Only what was seen to be unlogged is added: a table that was replaced since then has to be seen so first.
        alter(
                "add",
                wanted.stream()
                        .filter(table -> !table.logged())
                        .map(table ->
                                qualified(table.shape().schema(), table.shape().table()))
                        .toList());
        Set<String> surplus = new TreeSet<>(tables().values());
        wanted.forEach(table ->
                surplus.remove(qualified(table.shape().schema(), table.shape().table())));
        alter("drop", surplus);
    }

    private void alter(String verb, Collection<String> tables) {
        if (!tables.isEmpty()) {
            sql.execute("alter publication " + name + " " + verb + " table only " + String.join(", only ", tables));
        }
    }

    void drop() {
        if (isOurs()) {
            sql.execute("drop publication if exists " + name);
        }
    }
}
