package io.bactrian.sources.internal.postgres;

import io.bactrian.Column;
import io.bactrian.Shape;
import io.bactrian.sources.internal.capture.SourceTable;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * A table of the source, as its catalog describes it.
 *
 * @param shape the columns that the log carries and the options select
 * @param attributes those columns, in the same order
 * @param identityKey the columns by which the log identifies a row; empty if it has none or logs whole rows without a key
 * @param logsWholeRows whether the table and all its partitions have REPLICA IDENTITY FULL
 * @param identified whether the table and all its partitions have a replica identity
 * @param generated the columns that the log leaves out
 */
record PostgresTable(
        long oid,
        Shape shape,
        List<Attribute> attributes,
        List<String> identityKey,
        boolean partitioned,
        boolean logsWholeRows,
        boolean identified,
        boolean unlogged,
        boolean owned,
        boolean readable,
        List<String> generated) {

    /**
     * A column.
     *
     * @param rootType the oid of its type, or of the type beneath its domain
     * @param cast what turns a text into a value that compares as the column does
     */
    record Attribute(Column column, int rootType, String cast) {}

    String quoted() {
        return PostgresConnection.quote(shape.schema()) + "." + PostgresConnection.quote(shape.table());
    }

    Optional<Attribute> attribute(String name) {
        return shape.indexOf(name) < 0 ? Optional.empty() : Optional.of(attributes.get(shape.indexOf(name)));
    }

    /** Says whether it can be captured. {@code manages}: Bactrian may add it to the publication. */
    SourceTable assess(PostgresConnector connector, boolean published, boolean manages) {
        String user = PostgresConnection.quote(connector.user());
        String denial = null;
        String refusal = null;
        if (unlogged) {
            refusal = "it is UNLOGGED, so the log has none of its changes. Run ALTER TABLE " + quoted() + " SET LOGGED";
        } else if (!identified) {
            refusal =
                    "it has no replica identity, so publishing it would make the application's own updates and deletes fail."
                            + " Add a primary key, or run ALTER TABLE " + quoted() + " REPLICA IDENTITY FULL"
                            + (partitioned ? " on it and each partition" : "");
        } else if (shape.columns().isEmpty() || !identityKey.stream().allMatch(column -> shape.indexOf(column) >= 0)) {
            refusal = "a column of its key " + identityKey
                    + " is generated or excluded, or it has no other. Capture the whole key";
        } else if (shape.columns().stream()
                        .map(column -> column.name().toLowerCase(Locale.ROOT))
                        .distinct()
                        .count()
                < shape.columns().size()) {
            refusal = "two of its columns differ in letter case alone, which Debezium cannot read. Rename one";
        } else if (!readable) {
            denial = "the user may not read all its rows. Run GRANT SELECT ON " + quoted() + " TO " + user
                    + ", and where it has row security, ALTER ROLE " + user + " BYPASSRLS";
        } else if (!published && !manages) {
            refusal = "the publication " + connector.publication + " does not list it. Run ALTER PUBLICATION "
                    + connector.publication + " ADD TABLE " + quoted()
                    + (partitioned ? ", and set publish_via_partition_root" : "");
        } else if (!published && !owned) {
            denial = "only its owner may publish it. Grant " + user
                    + " the owner's role, or have the owner create a publication and set publicationName";
        }
        String reason = denial != null ? denial : refusal;
        List<String> notes = generated.isEmpty()
                ? List.of()
                : List.of("The log does not carry the generated column(s) " + String.join(", ", generated) + " of "
                        + shape.entity() + ". Have the target's table generate them too.");
        return new SourceTable(
                shape,
                published,
                reason == null
                        ? null
                        : "Cannot capture " + shape.entity() + ": " + reason
                                + "; or leave the table out with tableExcludeList.",
                denial != null,
                notes);
    }
}
