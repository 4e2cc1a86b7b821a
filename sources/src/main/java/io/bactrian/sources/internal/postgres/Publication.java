package io.bactrian.sources.internal.postgres;

import io.bactrian.sources.internal.capture.Finding;
import java.util.Collection;
import java.util.List;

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

    /** Whether Bactrian keeps its list of tables. On a standby it cannot. */
    boolean isManaged() {
        return isOurs() && !sql.isStandby();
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
            return List.of();
        } else if (sql.isStandby()) {
            return List.of(Finding.error("The publication " + name + " does not exist, and " + connector.place()
                    + " is a standby, which takes no DDL. On its primary, run CREATE PUBLICATION " + name
                    + " FOR TABLE <the tables> WITH (publish_via_partition_root = true)."));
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

    /** Makes it list these tables and no others, if it is Bactrian's to change. */
    void set(List<PostgresTable> wanted) {
        if (!isManaged()) {
            return;
        } else if (!exists()) {
            sql.execute(
                    "create publication " + name + " with (publish_via_partition_root = true); comment on publication "
                            + name + " is " + PostgresConnection.literal(MARK));
        }
        // From version 18 on, a table with REPLICA IDENTITY FULL refuses updates once it has an unpublished generated
        // column.
        if (sql.test("select to_jsonb(p) ->> 'pubgencols' = 'n' from pg_publication p where pubname = ?", name)) {
            sql.execute("alter publication " + name + " set (publish_generated_columns = stored)");
        }
        alter(
                "drop",
                sql.query(
                        "select format('%I.%I', n.nspname, c.relname) from pg_publication p join pg_publication_rel r on r.prpubid = p.oid"
                                + " join pg_class c on c.oid = r.prrelid join pg_namespace n on n.oid = c.relnamespace"
                                + " where p.pubname = ? and c.oid <> all (?::oid[])",
                        row -> row.getString(1),
                        name,
                        wanted.stream().mapToLong(PostgresTable::oid).toArray()));
        alter(
                "add",
                wanted.stream()
                        .filter(table -> !table.published())
                        .map(PostgresTable::quoted)
                        .toList());
    }

    /** Takes tables off its list, if it is Bactrian's to change. */
    void withdraw(List<PostgresTable> tables) {
        if (!tables.isEmpty() && isManaged()) {
            alter("drop", tables.stream().map(PostgresTable::quoted).toList());
        }
    }

    private void alter(String verb, Collection<String> tables) {
        if (!tables.isEmpty()) {
            sql.execute("alter publication " + name + " " + verb + " table only " + String.join(", only ", tables));
        }
    }

    void drop() {
        if (isManaged()) {
            sql.execute("drop publication if exists " + name);
        }
    }
}
