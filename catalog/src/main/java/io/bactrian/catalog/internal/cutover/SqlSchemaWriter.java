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
import io.bactrian.internal.options.MappingOptions;
import io.bactrian.spi.Table;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What planning for PostgreSQL and for MySQL have in common: what is missing, what it is called, and its expressions. */
abstract class SqlSchemaWriter implements SchemaWriter {
    /** PostgreSQL's limit, in bytes. MySQL's is 64 characters. */
    private static final int LONGEST_NAME = 63;

    static final Set<Kind> INTEGERS = Set.of(Kind.SMALLINT, Kind.INTEGER, Kind.BIGINT);

    final SchemaDatabase.Server source;
    final CutoverPlan plan;
    private final JdbcSchema target;

    /** For each table, the indexes on plain columns that it will have, under the target's column names. */
    private final Map<String, List<Index>> indexes = new HashMap<>();

    /**
     * What a column lacks.
     *
     * @param defaultValue in the target's words
     * @param counter the source's
     */
    record Missing(
            TablePair.ColumnLink column,
            boolean notNull,
            @Nullable String defaultValue,
            @Nullable Counter counter) {}

    SqlSchemaWriter(SchemaDatabase source, JdbcSchema target, CutoverPlan plan) {
        this.source = source.server();
        this.target = target;
        this.plan = plan;
    }

    /** Plans an index that the table lacks. {@code parts} have the target's names. */
    abstract void createIndex(TablePair pair, Index index, List<Part> parts);

    abstract void alterColumns(TablePair pair, List<Missing> columns);

    /** Plans a check or a foreign key. {@code valid}: whether the rows that exist are to be tested. */
    abstract void addConstraint(TablePair pair, Stage stage, String name, String definition, boolean valid);

    /** Plans the test of the rows for a constraint that was added without it. */
    void validate(TablePair pair, Stage stage, String name) {}

    /** Refuses an expression that could not run on the target, although that is of the source's kind. */
    abstract void requireUsable(Expression expression);

    /** The names that a new check or foreign key of this table cannot have, in lower case. Planned ones are added to it. */
    abstract Set<String> constraintNames(TablePair pair);

    boolean sameServer() {
        return source == target.server();
    }

    String table(TablePair pair) {
        return target.quote(pair.target().schema(), pair.target().name());
    }

    String list(List<String> columns) {
        return columns.stream().map(target::quote).collect(Collectors.joining(", ", "(", ")"));
    }

    List<Index> indexes(TablePair pair) {
        return indexes.computeIfAbsent(
                pair.table().id(),
                unused -> new ArrayList<>(
                        pair.target().indexes().stream().filter(Index::valid).toList()));
    }

    @Override
    public void index(TablePair pair, Index index) {
        List<Part> parts = index.parts().stream()
                .map(part -> new Part(pair.name(part.column()), part.prefix(), part.descending()))
                .toList();
        Index wanted = new Index(index.name(), index.role(), parts, index.definition(), index.deferral(), true);
        List<String> names = candidates(pair, index.name());
        if (indexes(pair).stream()
                .noneMatch(own -> own.parts().isEmpty() ? names.contains(own.name()) : serves(own, wanted))) {
            createIndex(pair, index, parts);
            indexes(pair).add(wanted);
        }
        if (index.unique() && source.speaksMySql()) {
            index.columns().stream()
                    .map(pair::link)
                    .filter(column -> isText(column.from())
                            && !column.source().exact()
                            && column.target().exact())
                    .forEach(column -> plan.omit(
                            pair.shape().entity(),
                            "collation of the unique column " + column.source().name()
                                    + ": the source ignores case in it, and the target does not"));
        }
    }

    private static boolean serves(Index own, Index wanted) {
        return wanted.unique()
                ? own.unique() && Set.copyOf(own.columns()).equals(Set.copyOf(wanted.columns()))
                : own.columns().equals(wanted.columns());
    }

    static boolean isText(ColumnType type) {
        return type.kind() == Kind.TEXT || type.kind() == Kind.CHAR;
    }

    @Override
    public void columns(TablePair pair) {
        List<Missing> columns = new ArrayList<>();
        for (Field field : pair.source().fields()) {
            if (field.generated()
                    && pair.target()
                            .field(pair.options().mapping().column(field.name()))
                            .filter(Field::generated)
                            .isEmpty()) {
                plan.omit(pair.shape().entity(), "generation of the column " + field.name());
            }
            if (!field.generated()
                    && pair.carries(field.name())
                    && !pair.link(field.name()).target().generated()) {
                TablePair.ColumnLink column = pair.link(field.name());
                columns.add(
                        new Missing(column, lacksNotNull(pair, column), missingDefault(pair, column), field.counter()));
                labels(pair, column);
                if (isText(column.from())
                        && !column.source().exact()
                        && column.target().exact()) {
                    plan.omit(
                            pair.shape().schema(),
                            "collations: the source compares texts without regard to case, and the target does not");
                }
            }
        }
        alterColumns(pair, columns);
    }

    private boolean lacksNotNull(TablePair pair, TablePair.ColumnLink column) {
        if (column.source().nullable() || !column.target().nullable()) {
            return false;
        } else if (pair.options().mapping().invalidDates() == MappingOptions.InvalidDates.NULL
                && !target.column(
                                "select 1 from " + table(pair) + " where "
                                        + target.quote(column.target().name()) + " is null limit 1",
                                1)
                        .isEmpty()) {
            plan.omit(
                    pair.shape().entity(),
                    "NOT NULL of " + column.source().name() + ": the column holds NULL, as invalidDates allows");
            return false;
        }
        return true;
    }

    private @Nullable String missingDefault(TablePair pair, TablePair.ColumnLink column) {
        Expression given = column.source().defaultValue();
        if (given == null
                || column.target().defaultValue() != null
                || column.target().counter() != null) {
            return null;
        }
        try {
            boolean verbatim = source == SchemaDatabase.Server.POSTGRESQL
                    && sameServer()
                    && column.source().type().equals(column.target().type());
            return (verbatim
                            ? Optional.<String>empty()
                            : DefaultTranslator.translate(given.sql(), source.speaksMySql(), column, target))
                    .orElseGet(() -> verbatim(pair, given));
        } catch (NotCarriedException e) {
            plan.omit(
                    pair.shape().entity(),
                    "default " + given.sql() + " of " + column.source().name() + ": " + e.getMessage());
            return null;
        }
    }

    /** An enum that has become text gets a check for its labels. */
    private void labels(TablePair pair, TablePair.ColumnLink column) {
        List<String> labels = column.source().labels();
        String name = column.target().name() + "_labels";
        if (!labels.isEmpty()
                && column.target().labels().isEmpty()
                && isText(column.to())
                && findCheck(pair, name).isEmpty()) {
            String condition = target.quote(column.target().name()) + " in "
                    + labels.stream().map(target::literal).collect(Collectors.joining(", ", "(", ")"));
            if (source.speaksMySql() && (condition.contains("?") || holdsOthers(pair, condition))) {
                // MySQL prints an emoji as "?", and a lenient session stores a wrong label as ''.
                plan.omit(
                        pair.shape().entity(),
                        "labels of the enum " + column.source().name()
                                + ": its values are not all among them as printed");
            } else {
                addConstraint(
                        pair,
                        Stage.CHECKS,
                        freeName(pair, name, constraintNames(pair)),
                        "check (" + condition + ")",
                        true);
            }
        } else if (column.source().type().startsWith("set(")
                && !column.target().type().startsWith("set(")) {
            plan.omit(
                    pair.shape().entity(),
                    "labels of the set " + column.source().name());
        }
    }

    private boolean holdsOthers(TablePair pair, String condition) {
        return !target.column("select 1 from " + table(pair) + " where not (" + condition + ") limit 1", 1)
                .isEmpty();
    }

    private Optional<Check> findCheck(TablePair pair, String name) {
        List<String> names = candidates(pair, name);
        return pair.target().checks().stream()
                .filter(own -> names.contains(own.name()))
                .findFirst();
    }

    @Override
    public void check(TablePair pair, Check check) {
        Optional<Check> known = findCheck(pair, check.name())
                .or(() -> pair.target().checks().stream()
                        .filter(own ->
                                own.condition().sql().equals(check.condition().sql()))
                        .findFirst());
        if (known.isEmpty()) {
            String condition =
                    sameServer() && !source.speaksMySql() ? verbatim(pair, check.condition()) : translated(pair, check);
            addConstraint(
                    pair,
                    Stage.CHECKS,
                    freeName(pair, check.name(), constraintNames(pair)),
                    "check (" + condition + ")",
                    check.valid());
        } else if (check.valid() && !known.get().valid()) {
            validate(pair, Stage.CHECKS, known.get().name());
        }
    }

    /** Between two servers of MySQL's kind, a check means the same only if its texts are compared alike. */
    private String translated(TablePair pair, Check check) {
        try {
            return CheckTranslator.translate(check.condition().sql(), source.speaksMySql(), pair, target);
        } catch (NotCarriedException e) {
            if (sameServer()
                    && columnsIn(pair, check.condition()).stream()
                            .allMatch(column -> !isText(column.from())
                                    || column.source().exact()
                                            == column.target().exact())) {
                return verbatim(pair, check.condition());
            }
            throw e;
        }
    }

    @Override
    public void reference(TablePair child, Reference reference, TablePair parent) {
        List<String> columns = child.names(reference.columns());
        List<String> parentColumns = parent.names(reference.parentColumns());
        Optional<Reference> known = findReference(child, reference, parent);
        if (known.isPresent()) {
            if (!actions(known.get())
                    .replace("restrict", "no action")
                    .equals(actions(reference).replace("restrict", "no action"))) {
                throw new NotCarriedException("the target has it with other actions than" + actions(reference));
            } else if (reference.valid() && !known.get().valid()) {
                validate(child, Stage.FOREIGN_KEYS, known.get().name());
            }
        } else if (indexes(parent).stream()
                .noneMatch(own -> own.unique() && Set.copyOf(own.columns()).equals(Set.copyOf(parentColumns)))) {
            throw new NotCarriedException("the columns that it refers to are not unique on the target");
        } else {
            addConstraint(
                    child,
                    Stage.FOREIGN_KEYS,
                    freeName(child, reference.name(), constraintNames(child)),
                    "foreign key " + list(columns) + " references " + table(parent) + " " + list(parentColumns)
                            + clauses(child, reference, parent),
                    reference.valid());
        }
    }

    private static Optional<Reference> findReference(TablePair child, Reference reference, TablePair parent) {
        return child.target().references().stream()
                .filter(own -> own.columns().equals(child.names(reference.columns()))
                        && own.parentColumns().equals(parent.names(reference.parentColumns()))
                        && Table.id(own.parentSchema(), own.parentTable())
                                .equals(parent.table().id()))
                .findFirst();
    }

    /** What follows a new foreign key's columns. */
    abstract String clauses(TablePair child, Reference reference, TablePair parent);

    static String actions(Reference reference) {
        return (reference.onDelete().equals("no action") ? "" : " on delete " + reference.onDelete())
                + (reference.onUpdate().equals("no action") ? "" : " on update " + reference.onUpdate());
    }

    /** An expression for a server of the source's kind, with the target's column names. */
    String verbatim(TablePair pair, Expression expression) {
        if (!sameServer()) {
            throw new NotCarriedException("it has no sure equivalent");
        }
        return renamed(pair, expression);
    }

    String renamed(TablePair pair, Expression expression) {
        requireUsable(expression);
        StringBuilder sql = new StringBuilder();
        int copied = 0;
        for (SqlToken token : columnTokens(pair, expression)) {
            String name = pair.name(token.value());
            if (!name.equals(token.value())) {
                sql.append(expression.sql(), copied, token.start()).append(target.quote(name));
                copied = token.end();
            }
        }
        return sql.append(expression.sql().substring(copied)).toString();
    }

    List<TablePair.ColumnLink> columnsIn(TablePair pair, Expression expression) {
        return columnTokens(pair, expression).stream()
                .map(token -> pair.link(token.value()))
                .toList();
    }

    /** MySQL quotes every column. PostgreSQL prints keywords in upper case, so only types and functions look like one. */
    private List<SqlToken> columnTokens(TablePair pair, Expression expression) {
        List<SqlToken> columns = new ArrayList<>();
        TokenCursor sql = new TokenCursor(expression.sql(), source.speaksMySql());
        while (!sql.atEnd()) {
            SqlToken token = sql.next();
            boolean bare = token.type() == SqlToken.Type.WORD
                    && !source.speaksMySql()
                    && token.value().equals(token.value().toLowerCase(Locale.ROOT))
                    && !sql.peek().is("(", ".");
            if (token.is("::", "collate")) {
                sql.typeName();
            } else if ((bare || token.type() == SqlToken.Type.QUOTED_NAME)
                    && pair.source().field(token.value()).isPresent()) {
                columns.add(token);
            }
        }
        return columns;
    }

    /** The next value of a column's counter: beyond the source's, the target's own, and every value in the column. */
    BigInteger nextValue(TablePair pair, TablePair.ColumnLink column, Counter counter) {
        String extreme = target.column(
                        "select " + (counter.increment() > 0 ? "max(" : "min(")
                                + target.quote(column.target().name()) + ") from " + table(pair),
                        1)
                .get(0);
        if (counter.next() == null) {
            plan.omit(
                    pair.shape().entity(),
                    "value of the sequence " + counter.name()
                            + ": the source's user may not read it, so it goes on after the last row."
                            + " Grant SELECT on it");
        }
        BigInteger afterRows = extreme == null
                ? null
                : new BigDecimal(extreme).toBigInteger().add(BigInteger.valueOf(counter.increment()));
        return Stream.of(counter.next(), afterRows)
                .filter(Objects::nonNull)
                .max(order(counter))
                .orElse(BigInteger.valueOf(Long.signum(counter.increment())));
    }

    static Comparator<BigInteger> order(Counter counter) {
        return counter.increment() > 0 ? Comparator.naturalOrder() : Comparator.reverseOrder();
    }

    /**
     * The names that something of the source may have on the target, best first. They are always the same, so that a second
     * run finds what the first has made. PostgreSQL's index names are the schema's, and MySQL's are the table's.
     */
    List<String> candidates(TablePair pair, String sourceName) {
        String table = pair.target().name();
        String name = sourceName.equals("PRIMARY")
                ? "pkey"
                : pair.options().mapping().names().spell(sourceName);
        String qualified = name.contains(table) ? name : table + "_" + name;
        String hash = "_" + Integer.toHexString((pair.shape().entity() + "." + sourceName).hashCode());
        return Stream.of(
                        source.speaksMySql() && !target.server().speaksMySql() ? qualified : name,
                        qualified,
                        cut(qualified, LONGEST_NAME - hash.length()) + hash)
                .filter(candidate -> cut(candidate, LONGEST_NAME).equals(candidate))
                .toList();
    }

    /** Takes the first of the {@link #candidates} that is not among these names, which are in lower case. */
    String freeName(TablePair pair, String sourceName, Set<String> taken) {
        for (String name : candidates(pair, sourceName)) {
            if (taken.add(name.toLowerCase(Locale.ROOT))) {
                return name;
            }
        }
        throw new NotCarriedException("its name is taken");
    }

    static Set<String> lowerCase(Stream<String> names) {
        return names.map(name -> name.toLowerCase(Locale.ROOT)).collect(Collectors.toCollection(HashSet::new));
    }

    private static String cut(String name, int bytes) {
        String start = name;
        while (start.getBytes(StandardCharsets.UTF_8).length > bytes) {
            start = start.substring(0, start.offsetByCodePoints(start.length(), -1));
        }
        return start;
    }
}
