package io.bactrian.catalog.internal.cutover;

import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A table's definition, as far as a cutover carries or lists it.
 *
 * @param extras what else it has, each as its kind and its name, such as "trigger audit"
 */
record TableSchema(
        String schema,
        String name,
        boolean partitioned,
        List<Field> fields,
        List<Index> indexes,
        List<Check> checks,
        List<Reference> references,
        List<String> extras) {

    /**
     * SQL in its own server's words.
     *
     * @param needs the user's functions, types and the like that it uses, such as "function public.tax(numeric)"
     */
    record Expression(String sql, List<String> needs) {
        Expression(String sql) {
            this(sql, List.of());
        }
    }

    /**
     * A column.
     *
     * @param type its declaration; on MySQL, with its character set and collation
     * @param exact whether it tells apart texts that differ in case or accents
     * @param stamped whether MySQL sets it to the present time at each update
     * @param labels the members of an enum
     * @param rest on MySQL, the end of its definition, such as its comment, which a MODIFY has to repeat
     */
    record Field(
            String name,
            String type,
            boolean nullable,
            boolean exact,
            @Nullable Expression defaultValue,
            @Nullable Counter counter,
            boolean generated,
            boolean stamped,
            List<String> labels,
            String rest) {}

    /**
     * A sequence, an identity or an AUTO_INCREMENT.
     *
     * @param schema empty for an AUTO_INCREMENT, like {@code name} and {@code options}
     * @param next null if the user may not read it
     * @param options its limits, as CREATE SEQUENCE takes them
     */
    record Counter(
            Form form, String schema, String name, @Nullable BigInteger next, long increment, String options) {
        enum Form {
            /** A sequence that belongs to no column. */
            SEQUENCE,
            SERIAL,
            /** Also MySQL's AUTO_INCREMENT. */
            IDENTITY,
            IDENTITY_ALWAYS
        }
    }

    /**
     * An index, or a constraint that has one.
     *
     * @param parts empty unless it is an ordinary index on columns of all rows
     * @param definition what follows its name and its table
     * @param deferral empty, or as ADD CONSTRAINT takes it
     * @param valid false if its build has failed
     */
    record Index(String name, Role role, List<Part> parts, Expression definition, String deferral, boolean valid) {
        enum Role {
            LOOKUP,
            UNIQUE_INDEX,
            UNIQUE_CONSTRAINT,
            PRIMARY_KEY,
            EXCLUSION,
            FULLTEXT,
            SPATIAL
        }

        boolean unique() {
            return role == Role.UNIQUE_INDEX || role == Role.UNIQUE_CONSTRAINT || role == Role.PRIMARY_KEY;
        }

        List<String> columns() {
            return parts.stream().map(Part::column).toList();
        }
    }

    /** A column of an index. {@code prefix} is the length that is indexed; 0 for all. */
    record Part(String column, int prefix, boolean descending) {}

    /** {@code valid}: whether the server has tested all rows. */
    record Check(String name, Expression condition, boolean valid) {}

    /**
     * A foreign key.
     *
     * @param onDelete in lower case, such as "set null", like {@code onUpdate}
     * @param deferral empty, or as ADD CONSTRAINT takes it
     */
    record Reference(
            String name,
            List<String> columns,
            String parentSchema,
            String parentTable,
            List<String> parentColumns,
            String onDelete,
            String onUpdate,
            boolean matchFull,
            String deferral,
            boolean valid) {
        /** Whether the two differ in their names at most. */
        boolean isLike(Reference other) {
            return other.equals(new Reference(
                    other.name,
                    columns,
                    parentSchema,
                    parentTable,
                    parentColumns,
                    onDelete,
                    onUpdate,
                    matchFull,
                    deferral,
                    valid));
        }
    }

    Optional<Field> field(String column) {
        return fields.stream().filter(field -> field.name.equals(column)).findFirst();
    }
}
