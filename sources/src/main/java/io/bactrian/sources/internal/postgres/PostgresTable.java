package io.bactrian.sources.internal.postgres;

import io.bactrian.Column;
import io.bactrian.Shape;
import io.bactrian.sources.internal.capture.SourceTable;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A table of the source, as its catalog describes it.
 *
 * @param shape the columns that the log carries and the options select
 * @param attributes all its columns, in the order of their numbers
 * @param parts the table itself and then its partitions, parents first
 * @param readable whether the user may read all its rows and selected columns
 */
record PostgresTable(
        long oid,
        Shape shape,
        List<Attribute> attributes,
        List<Part> parts,
        Membership membership,
        boolean owned,
        boolean readable) {

    /**
     * A column.
     *
     * @param number {@code attnum}, which it keeps through a rename
     * @param type the oid of its type, as the log gives it
     * @param cast what turns a text into a value that compares as the column does
     * @param generation {@code s} if it is generated and stored, {@code v} if it is virtual, and otherwise empty
     * @param logged whether the log has its values, and Bactrian reads them if the options select it
     * @param filled whether rows that are older than it may have a value in it
     * @param version changes with each ALTER of it
     * @param spellings one for each enum label and composite type within its type. Renaming a label replaces one
     */
    record Attribute(
            int number,
            Column column,
            long type,
            int modifier,
            String cast,
            String generation,
            boolean logged,
            boolean required,
            boolean filled,
            String version,
            List<String> spellings) {
        String name() {
            return column.name();
        }
    }

    /**
     * The table itself, or one of its partitions.
     *
     * @param parent the name of the partition that it belongs to; empty if that is the table
     * @param kind {@code relkind}
     * @param files {@code relfilenode}, which a TRUNCATE or a rewrite replaces
     * @param changedBy the transaction that last changed its row in {@code pg_class}
     * @param link changes when it, or a partition above it, is attached
     * @param born whether it was a partition from its creation on, so that the log has all its rows
     * @param wholeRows whether it has REPLICA IDENTITY FULL
     */
    record Part(
            long oid,
            String name,
            String parent,
            char kind,
            long files,
            long changedBy,
            String link,
            boolean born,
            boolean wholeRows,
            boolean identified,
            boolean unlogged,
            String bounds) {}

    /**
     * What the publication says of it.
     *
     * @param version empty if it is not published. It changes with anything that may have kept changes out of the log
     * @param byName whether it is listed by name, which also keeps it from being made UNLOGGED
     * @param filter the condition on its rows; empty if there is none
     * @param complete whether all operations are published
     * @param storedColumns whether stored generated columns are published
     */
    record Membership(String version, boolean byName, String filter, boolean complete, boolean storedColumns) {}

    String entity() {
        return shape.entity();
    }

    String quoted() {
        return PostgresConnection.quote(shape.schema()) + "." + PostgresConnection.quote(shape.table());
    }

    boolean partitioned() {
        return parts.get(0).kind() == 'p';
    }

    boolean published() {
        return !membership.version().isEmpty();
    }

    /** Whether the table or all its partitions have REPLICA IDENTITY FULL. */
    boolean logsWholeRows() {
        return leaves().allMatch(Part::wholeRows);
    }

    private Stream<Part> leaves() {
        return parts.stream().filter(part -> part.kind() == 'r');
    }

    Optional<Attribute> attribute(String name) {
        return attributes.stream().filter(each -> each.name().equals(name)).findFirst();
    }

    Optional<Attribute> attribute(int number) {
        return attributes.stream().filter(each -> each.number() == number).findFirst();
    }

    /**
     * Says whether it can be captured.
     *
     * @param as the shape to report it under
     * @param manages whether Bactrian may add it to the publication
     * @param version the server's major version
     */
    SourceTable assess(Shape as, PostgresConnector connector, boolean manages, int version) {
        Optional<String> refusal = harm(manages, version)
                .or(this::gap)
                .or(() -> readable ? unpublished(connector, manages) : Optional.empty());
        Optional<String> denial = refusal.isPresent() ? Optional.empty() : denial(connector);
        return new SourceTable(
                as,
                published(),
                refusal.or(() -> denial)
                        .map(reason -> "Cannot capture " + entity() + ": " + reason
                                + "; or leave the table out with tableExcludeList.")
                        .orElse(null),
                denial.isPresent(),
                notes(connector));
    }

    /** How publishing it would harm the application that writes it. */
    Optional<String> harm(boolean manages, int version) {
        if (!leaves().allMatch(Part::identified)) {
            return Optional.of(
                    "it has no replica identity, so publishing it would make the application's own updates and deletes fail."
                            + " Add a primary key, or run ALTER TABLE " + quoted() + " REPLICA IDENTITY FULL"
                            + (partitioned() ? " on it and each partition" : ""));
        } else if (version < 18 || leaves().noneMatch(Part::wholeRows)) {
            return Optional.empty();
        }
        // From version 18 on, every column of a published table's replica identity has to be published.
        return attributes.stream()
                .filter(column -> column.generation().equals("v")
                        || (column.generation().equals("s") && !manages && !membership.storedColumns()))
                .findFirst()
                .map(column -> "it has REPLICA IDENTITY FULL and the generated column " + column.name()
                        + ", so publishing it would make the application's own updates and deletes fail. "
                        + (column.generation().equals("v")
                                ? "Make that column STORED"
                                : "Set the publication's publish_generated_columns to stored")
                        + ", or give the table a primary key and REPLICA IDENTITY DEFAULT");
    }

    /** What the log would lack of it. */
    private Optional<String> gap() {
        if (leaves().anyMatch(Part::unlogged)) {
            return Optional.of(
                    "it is UNLOGGED, so the log has none of its changes. Run ALTER TABLE " + quoted() + " SET LOGGED");
        } else if (shape.columns().isEmpty() || !shape.key().stream().allMatch(column -> shape.indexOf(column) >= 0)) {
            return Optional.of("a column of its key " + shape.key()
                    + " is generated or excluded, or it has no other. Capture the whole key");
        }
        return parts.stream()
                .filter(part -> part.kind() == 'f')
                .findFirst()
                .map(part -> "its partition " + part.name()
                        + " is a foreign table, whose changes are not in the log. Detach that partition");
    }

    private Optional<String> unpublished(PostgresConnector connector, boolean manages) {
        String alter = "Run ALTER PUBLICATION " + connector.publication;
        if (!membership.complete()) {
            return Optional.of("the publication " + connector.publication + " leaves out some operations. " + alter
                    + " SET (publish = 'insert, update, delete, truncate')");
        }
        return published() || manages
                ? Optional.empty()
                : Optional.of("the publication " + connector.publication + " does not list it. " + alter + " ADD TABLE "
                        + quoted() + (partitioned() ? ", and set publish_via_partition_root" : ""));
    }

    private Optional<String> denial(PostgresConnector connector) {
        String user = PostgresConnection.quote(connector.user());
        if (!readable) {
            return Optional.of("the user may not read all its rows. Run GRANT SELECT ON " + quoted() + " TO " + user
                    + ", and where it has row security, ALTER ROLE " + user + " BYPASSRLS");
        }
        return published() || owned
                ? Optional.empty()
                : Optional.of("only its owner may publish it. Grant " + user
                        + " the owner's role, or have the owner create a publication and set publicationName");
    }

    private List<String> notes(PostgresConnector connector) {
        String generated = attributes.stream()
                .filter(column -> !column.generation().isEmpty())
                .map(Attribute::name)
                .filter(column -> connector.options().selects(shape.schema(), shape.table(), column))
                .collect(Collectors.joining(", "));
        return generated.isEmpty()
                ? List.of()
                : List.of("The log does not carry the generated column(s) " + generated + " of " + entity()
                        + ". Have the target's table generate them too.");
    }
}
