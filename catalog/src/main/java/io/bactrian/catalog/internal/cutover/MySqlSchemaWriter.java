package io.bactrian.catalog.internal.cutover;

import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.catalog.internal.cutover.CutoverPlan.Stage;
import io.bactrian.catalog.internal.cutover.TableSchema.Check;
import io.bactrian.catalog.internal.cutover.TableSchema.Counter;
import io.bactrian.catalog.internal.cutover.TableSchema.Expression;
import io.bactrian.catalog.internal.cutover.TableSchema.Field;
import io.bactrian.catalog.internal.cutover.TableSchema.Index;
import io.bactrian.catalog.internal.cutover.TableSchema.Part;
import io.bactrian.catalog.internal.cutover.TableSchema.Reference;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Plans for MySQL and MariaDB, which build an ordinary index while writes go on. */
final class MySqlSchemaWriter extends SqlSchemaWriter {
    /** InnoDB's 3,072 bytes, at four bytes a character. */
    private static final int KEY_CHARACTERS = 768;

    /** Numbers, times and the like take no more than this many of them. */
    private static final int FIXED_CHARACTERS = 8;

    private static final Pattern LARGE = Pattern.compile("(?s)\\w*(text|blob)\\b.*");

    private final MySqlSchema target;
    private final Map<String, Set<String>> constraintNames = new HashMap<>();

    MySqlSchemaWriter(SchemaDatabase source, MySqlSchema target, CutoverPlan plan) {
        super(source, target, plan);
        this.target = target;
        plan.add(Stage.SESSION, MySqlSchema.SESSION);
    }

    @Override
    Set<String> constraintNames(TablePair pair) {
        return constraintNames.computeIfAbsent(
                pair.target().schema(), schema -> lowerCase(target.takenNames(schema).stream()));
    }

    @Override
    void requireUsable(Expression expression) {
        if (SqlToken.split(expression.sql(), true).stream().anyMatch(token -> token.is("nextval", "lastval"))) {
            throw new NotCarriedException("it draws from a sequence of the source");
        }
    }

    @Override
    void createIndex(TablePair pair, Index index, List<Part> parts) {
        if (!index.deferral().isEmpty()) {
            throw new NotCarriedException("the target cannot defer a constraint");
        } else if (parts.isEmpty() && !sameServer() && !(index.role() == Index.Role.FULLTEXT && source.speaksMySql())) {
            throw new NotCarriedException("it is no ordinary index on columns");
        } else if (index.role() == Index.Role.SPATIAL
                && columnsIn(pair, index.definition()).stream()
                        .anyMatch(column -> isLarge(column) || column.target().nullable())) {
            throw new NotCarriedException("the target's column is no geometry that is NOT NULL");
        }
        String definition = parts.isEmpty() ? renamed(pair, index.definition()) : columnList(pair, index, parts);
        boolean primary = index.role() == Index.Role.PRIMARY_KEY
                && indexes(pair).stream().noneMatch(own -> own.role() == Index.Role.PRIMARY_KEY);
        String kind = index.unique()
                ? "unique "
                : index.role() == Index.Role.LOOKUP ? "" : index.role().name().toLowerCase(Locale.ROOT) + " ";
        String name =
                freeName(pair, index.name(), lowerCase(indexes(pair).stream().map(Index::name)));
        plan.add(
                Stage.INDEXES,
                "alter table " + table(pair) + " add "
                        + (primary ? "primary key" : kind + "index " + target.quote(name)) + " " + definition);
    }

    private static boolean isLarge(TablePair.ColumnLink column) {
        return LARGE.matcher(column.target().type()).matches();
    }

    /** An index for lookups may hold the beginning of a long column. A unique one would then refuse too much. */
    private String columnList(TablePair pair, Index index, List<Part> parts) {
        List<TablePair.ColumnLink> columns =
                index.columns().stream().map(pair::link).toList();
        int[] lengths = IntStream.range(0, parts.size())
                .map(i -> parts.get(i).prefix() > 0 ? parts.get(i).prefix() : length(columns.get(i)))
                .toArray();
        boolean fits = IntStream.of(lengths).asLongStream().sum() <= KEY_CHARACTERS;
        // MariaDB keeps a long unique value by its hash.
        if (!fits && index.unique() && target.server() == SchemaDatabase.Server.MYSQL) {
            throw new NotCarriedException("its columns are too long for a unique index on MySQL. Shorten them to "
                    + KEY_CHARACTERS + " characters in all");
        }
        int share = Math.min(255, KEY_CHARACTERS / parts.size());
        return IntStream.range(0, parts.size())
                .mapToObj(i -> {
                    Part part = parts.get(i);
                    int prefix = !fits && !index.unique() && lengths[i] > share ? share : part.prefix();
                    return target.quote(part.column())
                            + (prefix > 0 ? "(" + prefix + ")" : "")
                            + (part.descending() ? " desc" : "");
                })
                .collect(Collectors.joining(", ", "(", ")"));
    }

    private static int length(TablePair.ColumnLink column) {
        ColumnType type = column.to();
        if (isLarge(column)) {
            return Integer.MAX_VALUE;
        }
        return type.kind() == Kind.BINARY
                ? (type.size() + 3) / 4
                : isText(type) && type.size() > 0 ? type.size() : FIXED_CHARACTERS;
    }

    /** One statement, since each rebuilds the table. MODIFY forgets what it is not told. */
    @Override
    void alterColumns(TablePair pair, List<Missing> columns) {
        List<String> clauses = new ArrayList<>();
        boolean counts = pair.target().fields().stream().anyMatch(field -> field.counter() != null);
        for (Missing missing : columns) {
            TablePair.ColumnLink column = missing.column();
            Counter counter = missing.counter();
            boolean begins =
                    counter != null && column.target().counter() == null && mayCount(pair, column, counter, counts);
            boolean stamps = column.source().stamped() && !column.target().stamped();
            counts |= begins;
            if (missing.notNull() || missing.defaultValue() != null || begins || stamps) {
                clauses.add(modify(missing, begins));
            }
            if (counter != null && (begins || column.target().counter() != null)) {
                advance(pair, column, counter);
            }
            if (column.from().kind() == Kind.INSTANT && column.to().kind() == Kind.TIMESTAMP) {
                plan.omit(
                        pair.shape().entity(),
                        "time zone of " + column.source().name()
                                + ": it is a datetime at UTC, so sessions must use UTC");
            }
        }
        if (!clauses.isEmpty()) {
            plan.add(Stage.COLUMNS, "alter table " + table(pair) + "\n  " + String.join(",\n  ", clauses));
        }
    }

    private String modify(Missing missing, boolean begins) {
        TablePair.ColumnLink column = missing.column();
        Field own = column.target();
        String value = own.defaultValue() != null ? own.defaultValue().sql() : missing.defaultValue();
        return "modify " + target.quote(own.name()) + " " + own.type()
                + (own.nullable() && !missing.notNull() ? " null" : " not null")
                + (value == null ? "" : " default " + value)
                + (own.stamped() || column.source().stamped()
                        ? " on update " + DefaultTranslator.now(column, target)
                        : "")
                + (begins || own.counter() != null ? " auto_increment" : "")
                + own.rest();
    }

    private boolean mayCount(TablePair pair, TablePair.ColumnLink column, Counter counter, boolean counts) {
        String name = column.target().name();
        boolean may = !counts
                && counter.increment() == 1
                && !column.source().nullable()
                && column.target().defaultValue() == null
                && column.target().type().matches("(?s)\\w*int\\b.*")
                && indexes(pair).stream().anyMatch(index -> index.columns().indexOf(name) == 0);
        if (!may) {
            plan.omit(
                    pair.shape().entity(),
                    "counter of " + column.source().name()
                            + ": AUTO_INCREMENT takes one integer column a table, which is NOT NULL, begins an index and rises by 1");
        }
        return may;
    }

    private void advance(TablePair pair, TablePair.ColumnLink column, Counter counter) {
        BigInteger next = nextValue(pair, column, counter);
        Counter own = column.target().counter();
        if (own == null || next.compareTo(Objects.requireNonNull(own.next())) > 0) {
            plan.add(Stage.SEQUENCES, "alter table " + table(pair) + " auto_increment = " + next.max(BigInteger.ONE));
        }
    }

    @Override
    public void check(TablePair pair, Check check) {
        List<String> changing = pair.source().references().stream()
                .filter(reference -> reference.onDelete().startsWith("set")
                        || !reference.onUpdate().matches("no action|restrict"))
                .flatMap(reference -> reference.columns().stream())
                .toList();
        if (columnsIn(pair, check.condition()).stream()
                .anyMatch(column -> column.source().counter() != null
                        || changing.contains(column.source().name()))) {
            throw new NotCarriedException(
                    "the target allows no check on a column that a counter or a foreign key sets");
        }
        super.check(pair, check);
    }

    @Override
    void addConstraint(TablePair pair, Stage stage, String name, String definition, boolean valid) {
        if (!valid) {
            throw new NotCarriedException("it is NOT VALID, and the target would test every row");
        }
        plan.add(stage, "alter table " + table(pair) + " add constraint " + target.quote(name) + " " + definition);
    }

    @Override
    String clauses(TablePair child, Reference reference, TablePair parent) {
        if (reference.deferral().contains("deferred")
                || actions(reference).contains("set default")
                || (reference.matchFull() && reference.columns().size() > 1)) {
            throw new NotCarriedException("the target has no INITIALLY DEFERRED, SET DEFAULT or MATCH FULL");
        } else if (child.target().partitioned() || parent.target().partitioned()) {
            throw new NotCarriedException("the target has no foreign keys on partitioned tables");
        }
        for (int i = 0; i < reference.columns().size(); i++) {
            TablePair.ColumnLink own = child.link(reference.columns().get(i));
            TablePair.ColumnLink other = parent.link(reference.parentColumns().get(i));
            if (isLarge(own) || isLarge(other) || !withoutLength(own).equals(withoutLength(other))) {
                throw new NotCarriedException("the target needs " + own.target().name()
                        + " to have the type of the column that it refers to");
            }
        }
        return actions(reference);
    }

    private static String withoutLength(TablePair.ColumnLink column) {
        return column.target().type().replaceFirst("^(var)?(char|binary|\\w*int)(\\(\\d+\\))?", "$2");
    }
}
