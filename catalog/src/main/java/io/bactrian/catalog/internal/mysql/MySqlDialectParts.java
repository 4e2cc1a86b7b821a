package io.bactrian.catalog.internal.mysql;

import static io.bactrian.catalog.Verdict.DUPLICATE_KEY;
import static io.bactrian.catalog.Verdict.OUTAGE;
import static io.bactrian.catalog.Verdict.REFUSAL;

import io.bactrian.ColumnType;
import io.bactrian.ColumnType.Kind;
import io.bactrian.catalog.ErrorClassifier;
import io.bactrian.catalog.jdbc.Link;
import io.bactrian.catalog.jdbc.Syntax;
import io.bactrian.catalog.jdbc.TypeTable;
import io.bactrian.spi.Table;
import io.bactrian.spi.TableColumn;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the products that speak MySQL's dialect have in common. Each adds its own lines. */
public final class MySqlDialectParts {
    private static final int MAX_KEY_BYTES = 3072;
    /** Of 65,535, with room for the columns that are stored elsewhere. */
    private static final int MAX_ROW_BYTES = 60_000;

    private MySqlDialectParts() {}

    public static ErrorClassifier.Builder errors() {
        return ErrorClassifier.classifier()
                .code(1062, DUPLICATE_KEY)
                .code(1153, REFUSAL) // a packet that is too large stays so
                .codes(OUTAGE, 1205, 1213, 1613, 1614) // lock timeout and deadlock, also in a branch
                .codes(OUTAGE, 1021, 1037, 1038, 1041, 1114, 1206) // out of disk or memory
                .code(1030, "error 28\\b", OUTAGE) // no space left on device
                .codes(OUTAGE, 1040, 1047, 1053, 1203, 1317) // too many connections, not ready, shutdown, interrupted
                .code(1290, "read.only", OUTAGE)
                .codes(OUTAGE, 1792, 1836); // read-only transaction, read-only mode
    }

    public static Syntax syntax() {
        return Syntax.standard()
                .quotes("`", "`")
                .folding(Syntax.Folding.LOWER)
                .maxBinds(65_535)
                .rowsPerInsert(2000)
                .limit("%s limit %d")
                .oneRow("update %s set %s where %s limit 1", "delete from %1$s where %3$s limit 1");
    }

    public static Syntax innoDb(String collation) {
        return syntax().savepoints(Syntax.Savepoints.REPLACED)
                .createTable("create table %s (%s) engine = InnoDB row_format = dynamic character set utf8mb4 collate "
                        + collation);
    }

    /** The types, where {@code exact} follows each type of text so that it holds every character and tells all apart. */
    public static TypeTable types(String exact) {
        return TypeTable.types()
                .family("mysql", (type, key) -> own(type, key, exact))
                .type(Kind.BOOLEAN, "tinyint(1)")
                .numbers("smallint", "int", "bigint", "float", "double")
                .decimal("decimal(%d, %d)", 65, 30, "")
                .text("varchar(%d)" + exact, 16_383, 1, "longtext" + exact)
                .binary("varbinary(%d)", 60_000, "longblob")
                .type(Kind.DATE, "date")
                .time(Kind.TIME, "time(6)", 6)
                .time(Kind.TIMESTAMP, "datetime(6)", 6)
                .time(Kind.INSTANT, "datetime(6)", 6)
                .limits(MAX_KEY_BYTES, MAX_ROW_BYTES);
    }

    /** A source's own declaration, unless it depends on the source's character set, or cannot be a key. */
    private static Optional<String> own(ColumnType type, boolean key, String exact) {
        String declaration = type.declaration();
        String name = declaration.toLowerCase(Locale.ROOT);
        if (name.matches("(?s)(enum|set)\\(.*\\)")) {
            return Optional.of(declaration + exact);
        } else if (name.matches("char\\(\\d+\\)") && type.size() <= 64) {
            return Optional.of(declaration + exact);
        }
        boolean portable = !name.matches("(?s)(timestamp|varchar|char|varbinary|\\w*text|uuid|inet).*")
                && !(key && name.matches(".*(blob|json).*"));
        return portable ? Optional.of(declaration) : Optional.empty();
    }

    public static String duplicateError(String index) {
        return "Duplicate entry for key '" + index + "' (SQLSTATE 23000, code 1062)";
    }

    /** MODIFY forgets what it is not told, so the column's own definition is said again, with another type. */
    public static Optional<String> widening(Link link, Table table, TableColumn column, String declaration)
            throws SQLException {
        String name = link.syntax().quote(table);
        String quoted = link.syntax().quote(column.name());
        Matcher line = Pattern.compile("(?m)^  " + Pattern.quote(quoted)
                        + " (?!enum|set)\\w+(?:\\([\\d,]+\\))?(?: unsigned)?( .*?)?,?$")
                .matcher(link.query("show create table " + name, row -> row.getString(2))
                        .get(0));
        return line.find()
                ? Optional.of("alter table " + name + " modify " + quoted + " "
                        + declaration.replaceFirst(" (character set|collate) .*", "")
                        + Objects.toString(line.group(1), ""))
                : Optional.empty();
    }
}
