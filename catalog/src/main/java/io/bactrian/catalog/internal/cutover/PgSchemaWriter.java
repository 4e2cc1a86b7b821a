package io.bactrian.catalog.internal.cutover;

import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.catalog.internal.cutover.CutoverPlan.Stage;
import io.bactrian.catalog.internal.cutover.TableSchema.Check;
import io.bactrian.catalog.internal.cutover.TableSchema.Counter;
import io.bactrian.catalog.internal.cutover.TableSchema.Expression;
import io.bactrian.catalog.internal.cutover.TableSchema.Index;
import io.bactrian.catalog.internal.cutover.TableSchema.Part;
import io.bactrian.catalog.internal.cutover.TableSchema.Reference;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Plans for PostgreSQL. Indexes are built concurrently and constraints are validated apart, so that writes go on. */
final class PgSchemaWriter extends SqlSchemaWriter {
    /** A B-tree entry holds about 2,700 bytes, and a character takes up to four. */
    private static final int LONGEST_INDEXED_TEXT = 600;

    private final PgSchema target;
    private final Set<String> userObjects;
    private final Map<String, Set<String>> relationNames = new HashMap<>();
    private final Map<String, Set<String>> constraintNames = new HashMap<>();

    /** By each sequence's quoted name, the value that it will give next. */
    private final Map<String, BigInteger> nextValues = new HashMap<>();

    private final Set<String> created = new HashSet<>();

    PgSchemaWriter(SchemaDatabase source, PgSchema target, CutoverPlan plan) {
        super(source, target, plan);
        this.target = target;
        this.userObjects = target.userObjects();
    }

    private Set<String> relationNames(String schema) {
        return relationNames.computeIfAbsent(schema, unused -> lowerCase(target.takenNames(schema).stream()));
    }

    @Override
    Set<String> constraintNames(TablePair pair) {
        TableSchema table = pair.target();
        return constraintNames.computeIfAbsent(
                pair.table().id(),
                unused -> lowerCase(Stream.of(
                                table.checks().stream().map(Check::name),
                                table.references().stream().map(Reference::name),
                                table.indexes().stream().map(Index::name))
                        .flatMap(names -> names)));
    }

    @Override
    void requireUsable(Expression expression) {
        List<String> lacking = expression.needs().stream()
                .filter(need -> !userObjects.contains(need))
                .toList();
        if (!lacking.isEmpty()) {
            throw new NotCarriedException("the target lacks the " + String.join(" and the ", lacking));
        }
    }

    @Override
    void createIndex(TablePair pair, Index index, List<Part> parts) {
        String definition =
                sameServer() ? sameTypes(pair, index.definition(), parts.isEmpty()) : columnList(pair, index, parts);
        String schema = pair.target().schema();
        List<String> statements = new ArrayList<>();
        // A partitioned table takes no concurrent build.
        String concurrently = pair.target().partitioned() ? "" : "concurrently ";
        for (Index own : pair.target().indexes()) {
            if (!own.valid() && candidates(pair, index.name()).contains(own.name())) {
                statements.add("drop index " + concurrently + target.quote(schema, own.name()));
                relationNames(schema).remove(own.name().toLowerCase(Locale.ROOT));
            }
        }
        String name = freeName(pair, index.name(), relationNames(schema));
        constraintNames(pair).add(name.toLowerCase(Locale.ROOT));
        String constraint = "alter table " + table(pair) + " add constraint " + target.quote(name) + " ";
        if (index.role() == Index.Role.EXCLUSION) {
            plan.add(Stage.CHECKS, constraint + definition);
            return;
        }
        statements.add("create " + (index.unique() ? "unique " : "") + "index " + concurrently + target.quote(name)
                + " on " + table(pair) + " " + definition);
        boolean primary = index.role() == Index.Role.PRIMARY_KEY
                && indexes(pair).stream().noneMatch(own -> own.role() == Index.Role.PRIMARY_KEY);
        if (index.unique()
                && index.role() != Index.Role.UNIQUE_INDEX
                && !pair.target().partitioned()
                && parts.stream().allMatch(part -> part.prefix() == 0 && !part.descending())) {
            statements.add(constraint + (primary ? "primary key" : "unique") + " using index " + target.quote(name)
                    + index.deferral());
        }
        // A failed concurrent build leaves an index that no query uses, and that may still refuse rows.
        plan.add(
                Stage.INDEXES,
                statements,
                List.of("drop index " + concurrently + "if exists " + target.quote(schema, name)));
    }

    /** An expression on a column that has become text, as an enum does, would compare in another way or not at all. */
    private String sameTypes(TablePair pair, Expression expression, boolean computes) {
        for (TablePair.ColumnLink column : columnsIn(pair, expression)) {
            if (computes && column.from().kind() != column.to().kind()) {
                throw new NotCarriedException(
                        "the column " + column.source().name() + " has another type on the target");
            }
        }
        return verbatim(pair, expression);
    }

    private String columnList(TablePair pair, Index index, List<Part> parts) {
        if (parts.isEmpty()) {
            throw new NotCarriedException("it is no ordinary index on columns");
        }
        List<String> items = new ArrayList<>();
        for (int i = 0; i < parts.size(); i++) {
            Part part = parts.get(i);
            ColumnType type = pair.link(index.parts().get(i).column()).to();
            String item = target.quote(part.column());
            if (part.prefix() > 0 && index.unique() && isText(type)) {
                item = "left(" + item + ", " + part.prefix() + ")";
            } else if (part.prefix() > 0 && (index.unique() || type.size() < 0 || type.size() > LONGEST_INDEXED_TEXT)) {
                throw new NotCarriedException(
                        "it holds a prefix of " + part.column() + ", whose whole values may be too long for an index");
            }
            items.add(item + (part.descending() ? " desc" : ""));
        }
        return "(" + String.join(", ", items) + ")";
    }

    @Override
    void alterColumns(TablePair pair, List<Missing> columns) {
        List<String> clauses = new ArrayList<>();
        for (Missing missing : columns) {
            TablePair.ColumnLink column = missing.column();
            String alter = "alter " + target.quote(column.target().name());
            if (missing.notNull()) {
                clauses.add(alter + " set not null");
            }
            if (missing.defaultValue() != null) {
                clauses.add(alter + " set default " + missing.defaultValue());
            }
            if (column.source().stamped()) {
                plan.omit(
                        pair.shape().entity(),
                        "ON UPDATE CURRENT_TIMESTAMP of " + column.source().name()
                                + ": PostgreSQL needs a trigger for it");
            }
        }
        if (!clauses.isEmpty()) {
            plan.add(Stage.COLUMNS, "alter table " + table(pair) + "\n  " + String.join(",\n  ", clauses));
        }
        columns.forEach(missing ->
                Optional.ofNullable(missing.counter()).ifPresent(counter -> counter(pair, missing.column(), counter)));
    }

    private void counter(TablePair pair, TablePair.ColumnLink column, Counter counter) {
        Kind kind = column.to().kind();
        Counter own = column.target().counter();
        if ((own == null && column.target().defaultValue() != null)
                || !(INTEGERS.contains(kind) || kind == Kind.DECIMAL)) {
            plan.omit(
                    pair.shape().entity(),
                    "counter of " + column.source().name()
                            + ": the target's column has another default, or is no number");
            return;
        }
        BigInteger next = nextValue(pair, column, counter);
        String alter = "alter table " + table(pair) + " alter "
                + target.quote(column.target().name());
        boolean identity = counter.form() == Counter.Form.IDENTITY || counter.form() == Counter.Form.IDENTITY_ALWAYS;
        if (own != null) {
            advance(own, next);
        } else if (identity && INTEGERS.contains(kind)) {
            plan.add(
                    Stage.SEQUENCES,
                    alter + " add generated " + (counter.form() == Counter.Form.IDENTITY ? "by default" : "always")
                            + " as identity (" + (counter.options() + " start with " + next).strip() + ")");
        } else {
            String schema = pair.target().schema();
            String name = counter.name().isEmpty() || counter.form() != Counter.Form.SEQUENCE
                    ? freeName(
                            pair,
                            counter.name().isEmpty() ? column.target().name() + "_seq" : counter.name(),
                            relationNames(schema))
                    : counter.name();
            String sequence = target.quote(schema, name);
            List<String> statements = new ArrayList<>(provide(schema, name, counter, next));
            statements.add(alter + " set default nextval(" + target.literal(sequence) + ")");
            if (counter.form() != Counter.Form.SEQUENCE) {
                statements.add("alter sequence " + sequence + " owned by " + table(pair) + "."
                        + target.quote(column.target().name()));
            }
            plan.add(Stage.SEQUENCES, statements, List.of());
        }
    }

    /** The statements that create a sequence, or move it on. Several columns may draw from one. */
    private List<String> provide(String schema, String name, Counter like, BigInteger next) {
        String sequence = target.quote(schema, name);
        Optional<Counter> own = target.sequence(schema, name);
        if (own.isEmpty() && created.add(sequence)) {
            nextValues.put(sequence, next);
            return List.of("create sequence " + (sequence + " " + like.options()).strip() + " start with " + next);
        }
        return setValue(sequence, own.orElse(like), next);
    }

    private void advance(Counter own, BigInteger next) {
        setValue(target.quote(own.schema(), own.name()), own, next)
                .forEach(statement -> plan.add(Stage.SEQUENCES, statement));
    }

    /** A sequence never goes back, since the application may have begun to draw from it. */
    private List<String> setValue(String sequence, Counter own, BigInteger next) {
        BigInteger current = nextValues.getOrDefault(sequence, own.next());
        if (current != null && order(own).compare(current, next) >= 0) {
            return List.of();
        }
        nextValues.put(sequence, next);
        return List.of("select setval(" + target.literal(sequence) + ", " + next + ", false)");
    }

    @Override
    public void sequence(Counter counter) {
        BigInteger next = counter.next();
        if (next == null) {
            throw new NotCarriedException("the source's user may not read it. Grant SELECT on it");
        }
        provide(target.defaultSchema(), counter.name(), counter, next)
                .forEach(statement -> plan.add(Stage.SEQUENCES, statement));
    }

    @Override
    void addConstraint(TablePair pair, Stage stage, String name, String definition, boolean valid) {
        String add = "alter table " + table(pair) + " add constraint " + target.quote(name) + " " + definition;
        if (!valid) {
            plan.add(stage, add + " not valid");
        } else if (pair.target().partitioned()) {
            plan.add(stage, add);
        } else {
            plan.add(
                    stage,
                    List.of(add + " not valid", validation(pair, name)),
                    List.of("alter table " + table(pair) + " drop constraint if exists " + target.quote(name)));
        }
    }

    @Override
    void validate(TablePair pair, Stage stage, String name) {
        plan.add(stage, validation(pair, name));
    }

    private String validation(TablePair pair, String name) {
        return "alter table " + table(pair) + " validate constraint " + target.quote(name);
    }

    @Override
    String clauses(TablePair child, Reference reference, TablePair parent) {
        return (reference.matchFull() ? " match full" : "") + actions(reference) + reference.deferral();
    }
}
